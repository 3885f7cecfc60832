import { Dictionary } from '../storage/dictionary.js';
import type { Projection } from '../storage/projection.js';
import { filterSlots, partitionPoint } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';

/** Two aligned lists of slots: versions of the same rows, before and after. */
export interface Pairs {
  readonly before: number[];
  readonly after: number[];
}

export interface Pairing {
  readonly added: Slots;
  readonly removed: Slots;
  readonly updated: Pairs;
  /** Rows that have moved to another slot and read the same. */
  readonly carried: Pairs;
}

/**
 * Tells updates from additions and removals: a row that left in one slot and came in another has the same key.
 * Only slots from `firstNew` on can be such new versions.
 */
export function pairVersions(
  before: Projection,
  left: Slots,
  after: Projection,
  came: Slots,
  firstNew: number,
): Pairing {
  const start = partitionPoint(0, came.length, (i) => came[i] < firstNew);
  const keys = new Dictionary();
  for (let i = start; i < came.length; i++) keys.intern(after.store.keyCell(came[i]));

  const updated: Pairs = { before: [], after: [] };
  const carried: Pairs = { before: [], after: [] };
  const unpaired = came.slice();
  const removed = filterSlots(left, (slot) => {
    const code = keys.find(before.store.keyCell(slot));
    if (code < 0) return true;
    const successor = came[start + code - 1];
    const pairs = before.sameRow(slot, after, successor) ? carried : updated;
    pairs.before.push(slot);
    pairs.after.push(successor);
    unpaired[start + code - 1] = -1;
    return false;
  });
  return { added: filterSlots(unpaired, (slot) => slot >= 0), removed, updated, carried };
}
