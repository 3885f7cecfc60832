import type { Stats, Swap } from './backend.js';
import { applyChanges } from './copies.js';
import { isExpected } from './embedded.js';
import { decodeEntry, DIRTY, encodeEntry, ENTRY, FLOOR, referrersOf } from './level-format.js';

export type KeyedSwap = readonly [key: string, swap: Swap];
type Operation = { type: 'put'; key: string; value: string } | { type: 'del'; key: string };

export interface Batches {
  getMany(keys: string[]): Promise<(string | undefined)[]>;
  batch(operations: Operation[], options: { sync: boolean }): Promise<void>;
}

/** Makes many swaps with one read and one write, and tells which were made. The caller keeps other writers out. */
export async function swapAll(db: Batches, swaps: readonly KeyedSwap[], stats: Stats): Promise<boolean[]> {
  const marks = swaps.map(([key, { referrers }]) =>
    Array.from(referrers ?? [], ([member, isPresent]) => mark(referrersOf(key) + member, isPresent)),
  );
  const [storedFloor, ...values] = await db.getMany([
    FLOOR,
    ...swaps.map(([key]) => ENTRY + key),
    ...marks.flat().map(({ key }) => key),
  ]);
  const floor = Number(storedFloor ?? 0);
  const operations: Operation[] = [];
  const swapped = new Set<string>();
  let [newFloor, nextMark, sync] = [floor, swaps.length, false];

  const outcomes = swaps.map(([key, swap], i) => {
    const old = decodeEntry(values[i]);
    let links = old?.links ?? 0;
    for (const { type } of marks[i])
      links += Number(type === 'put') - Number(values[nextMark++] !== undefined);
    if (swapped.has(key) || !isExpected(swap, old, floor)) {
      stats.keysRead += 1 + marks[i].length;
      return false;
    }
    if (links > 0 || swap.endsAt === undefined) {
      const slots = old?.slots ?? new Map<string, string>();
      applyChanges(slots, swap.slots);
      const value = encodeEntry({ stamp: swap.stamp, links, head: swap.head, slots });
      operations.push({ type: 'put', key: ENTRY + key, value });
    } else {
      operations.push({ type: 'del', key: ENTRY + key });
      newFloor = Math.max(newFloor, swap.endsAt);
    }
    for (const operation of marks[i]) operations.push(operation);
    if (swap.dirty !== undefined) operations.push(mark(DIRTY + key, swap.dirty));
    // The log is written in order, so syncing the data also secures the removal of its copies.
    sync ||= swap.collection !== undefined;
    swapped.add(key);
    return true;
  });

  if (newFloor > floor) operations.push({ type: 'put', key: FLOOR, value: String(newFloor) });
  await db.batch(operations, { sync });
  stats.keysWritten += operations.length;
  return outcomes;
}

function mark(key: string, isPresent: boolean): Operation {
  return isPresent ? { type: 'put', key, value: '' } : { type: 'del', key };
}
