import type { Stats, Swap } from './backend.js';
import { isExpected } from './embedded.js';
import { DIRTY, encodeEntry, ENTRY, FLOOR, linesIn, referrersOf } from './level-format.js';

export type StampedSwap = readonly [key: string, swap: Swap, stamp: string];

interface Batch {
  readonly length: number;
  put(key: string, value: string): unknown;
  del(key: string): unknown;
  write(options: { sync: boolean }): Promise<void>;
}

export interface Batches {
  getMany(keys: string[]): Promise<(string | undefined)[]>;
  /** The chained form, since an array with options takes three times as long. */
  batch(): Batch;
}

/** Makes many swaps with one read and one write, and tells which were made. The caller keeps other writers out. */
export async function swapAll(db: Batches, swaps: readonly StampedSwap[], stats: Stats): Promise<boolean[]> {
  const members = swaps.flatMap(
    ([key, { referrers }]) => referrers?.map(([member]) => referrersOf(key) + member) ?? [],
  );
  const keys = [FLOOR, ...swaps.map(([key]) => ENTRY + key), ...members];
  const stored = new Map((await db.getMany(keys)).map((value, i) => [keys[i], value]));
  const floor = Number(stored.get(FLOOR) ?? 0);
  const batch = db.batch();
  const mark = (key: string, isPresent: boolean): unknown =>
    isPresent ? batch.put(key, '') : batch.del(key);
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
      mark(name, isPresent);
    });
    if (swap.dirty !== undefined) mark(DIRTY + key, swap.dirty);
    if (links > 0 || swap.endsAt === undefined) {
      batch.put(ENTRY + key, encodeEntry(stamp, links, swap, old?.slots ?? ''));
    } else {
      batch.del(ENTRY + key);
      newFloor = Math.max(newFloor, swap.endsAt);
    }
    // The log is written in order, so syncing the data also secures the removal of its copies.
    sync ||= swap.collection !== undefined;
    swapped.add(key);
    return true;
  });

  if (newFloor > floor) batch.put(FLOOR, String(newFloor));
  stats.keysWritten += batch.length;
  await batch.write({ sync });
  return outcomes;
}
