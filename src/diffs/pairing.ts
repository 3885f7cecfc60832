import { Dictionary } from '../storage/dictionary.js';
import type { Projection } from '../storage/projection.js';
import type { Store } from '../storage/store.js';
import type { Scalar } from '../schema/values.js';
import { filterSlots, partitionPoint } from '../sets/arrays.js';
import { type Bits, has, type Slots, slotsOf, toggle } from '../sets/bits.js';

/** Two aligned lists of slots: versions of the same rows, before and after. */
export interface Pairs {
  readonly before: number[];
  readonly after: number[];
}

export interface Pairing {
  readonly added: number[];
  readonly removed: number[];
  readonly updated: Pairs;
  /** Rows that have moved to another slot and read the same. */
  readonly carried: Pairs;
}

/**
 * Tells updates from additions and removals: a row that left in one slot and came in another has the same key.
 * Only slots from `firstNew` on can be such new versions. It overwrites `came`.
 */
export function pairVersions(
  before: Projection,
  left: Slots,
  after: Projection,
  came: Slots,
  firstNew: number,
  carried: Pairs = { before: [], after: [] },
): Pairing {
  const start = partitionPoint(0, came.length, (i) => came[i] < firstNew);
  const positionOf = finderOf(after.store, came, start);

  const updated: Pairs = { before: [], after: [] };
  const removed: number[] = [];
  for (let i = 0; i < left.length; i++) {
    const position = positionOf(before.store.keyCell(left[i]));
    if (position < 0) {
      removed.push(left[i]);
      continue;
    }
    if (left.length > 1) after.store.prefetch(came[position]);
    const pairs = before.sameRow(left[i], after, came[position]) ? carried : updated;
    pairs.before.push(left[i]);
    pairs.after.push(came[position]);
    came[position] = -1;
  }
  const added: number[] = [];
  for (let i = 0; i < came.length; i++) if (came[i] >= 0) added.push(came[i]);
  return { added, removed, updated, carried };
}

/** Pairs the members of two generations, and overwrites `is`. Rows that one compaction only moved need no comparing. */
export function pairGenerations(before: Projection, was: Bits, after: Projection, is: Bits): Pairing {
  const carried: Pairs = { before: [], after: [] };
  let left = slotsOf(was, 0, was.length);
  if (after.store.generation === before.store.generation + 1) {
    left = filterSlots(left, (slot) => {
      const moved = before.store.movedTo[slot];
      if (moved < 0 || !has(is, moved)) return true;
      toggle(is, moved);
      carried.before.push(slot);
      carried.after.push(moved);
      return false;
    });
  }
  return pairVersions(before, left, after, slotsOf(is, 0, is.length), 0, carried);
}

/** Gives the position of a key among the slots from `start` on, or -1. A single update needs no hash table. */
function finderOf(store: Store, slots: Slots, start: number): (key: Scalar) => number {
  if (start === slots.length - 1) {
    const only = store.keyCell(slots[start]);
    return (key) => (key === only ? start : -1);
  }
  const keys = new Dictionary();
  keys.reserve(slots.length - start + 2);
  for (let i = start; i < slots.length; i++) keys.intern(store.keyCell(slots[i]));
  return (key) => {
    const code = keys.find(key);
    return code < 0 ? -1 : start + code - 1;
  };
}
