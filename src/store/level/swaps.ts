import type { Stats, Swap } from '../backend.js';
import { isExpected } from '../embedded.js';
import type { Sublevel } from './database.js';
import { DIRTY, encodeEntry, ENTRY, FLOOR, linesIn, referrersOf } from './format.js';

export type StampedSwap = readonly [key: string, swap: Swap, stamp: string];

/** Makes many swaps with one read and one write, and tells which were made. The caller keeps other writers out. */
export async function swapAll(db: Sublevel, swaps: readonly StampedSwap[], stats: Stats): Promise<boolean[]> {
  const members = swaps.flatMap(
    ([key, { referrers }]) => referrers?.map(([member]) => referrersOf(key) + member) ?? [],
  );
  const keys = [FLOOR, ...swaps.map(([key]) => ENTRY + key), ...members];
  const stored = new Map((await db.getMany(keys)).map((value, i) => [keys[i], value]));
  const floor = Number(stored.get(FLOOR) ?? 0);
  // A sublevel's own batch, or an array of operations, takes three times as long.
  const [batch, options] = [db.parent.batch(), { sublevel: db }];
  const set = (key: string, value: string | undefined): unknown =>
    value === undefined ? batch.del(key, options) : batch.put(key, value, options);
  const swapped = new Set<string>();
  let [newFloor, sync] = [floor, false];

  const outcomes = swaps.map(([key, swap, stamp]) => {
    const old = linesIn(stored.get(ENTRY + key));
    if (swapped.has(key) || !isExpected(swap, old?.stamp, floor)) {
      stats.keysRead += 1 + (swap.referrers?.length ?? 0);
      return false;
    }
    let links = old?.links ?? 0;
    swap.referrers?.forEach(([member, isPresent]) => {
      const name = referrersOf(key) + member;
      links += Number(isPresent) - Number(stored.get(name) !== undefined);
      stored.set(name, isPresent ? '' : undefined);
      set(name, stored.get(name));
    });
    if (swap.dirty !== undefined) set(DIRTY + key, swap.dirty ? '' : undefined);
    if (links > 0 || swap.endsAt === undefined) {
      set(ENTRY + key, encodeEntry(stamp, links, swap, old?.slots ?? ''));
    } else {
      set(ENTRY + key, undefined);
      newFloor = Math.max(newFloor, swap.endsAt);
    }
    // The log is written in order, so syncing the data also secures the removal of its copies.
    sync ||= swap.collection !== undefined;
    swapped.add(key);
    return true;
  });

  if (newFloor > floor) set(FLOOR, String(newFloor));
  stats.keysWritten += batch.length;
  await batch.write({ sync });
  return outcomes;
}
