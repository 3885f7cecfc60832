import { LocalDiff } from '../diffs/local-diff.js';
import { SlotRows } from '../diffs/row-set.js';
import type { Snapshot } from '../diffs/snapshot.js';
import type { Diff } from '../query/results.js';
import { partitionPoint } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';

/** A change of a list. A row that is updated leaves and comes. */
export interface Edits {
  /** Positions in the list as it was, descending. */
  readonly left: readonly number[];
  /** Positions in the list as it is, ascending. */
  readonly came: readonly number[];
  /** Aligned with `came`. */
  readonly keys: readonly unknown[];
}

/** Each edit shifts an array, so past this many, one pass over the whole list costs less. */
const MOST_EDITS = 200;

/** Finds where a local table's rows left and entered a result, by binary search and so without reading the rest. */
export class EditFinder {
  /** The last result's slots, in order. It is weak, so that a list which stays on the page keeps no table alive. */
  private last = new WeakMap<Snapshot, Slots | number[]>();

  /** `undefined` if the diff is remote, large or reorders the rows, or does not lead on from the last one given. */
  editsOf(diff: Diff<object>): Edits | undefined {
    const { last } = this;
    this.last = new WeakMap();
    if (!(diff instanceof LocalDiff)) return undefined;
    const transition = LocalDiff.transitionOf(diff);
    const { before, after, updated, carried, addedCount, removedCount } = transition;
    const known = before?.ordering === after.ordering && last.get(before);
    if (
      !known ||
      addedCount + removedCount + 2 * (updated.after.length + carried.after.length) > MOST_EDITS
    ) {
      this.last.set(after, SlotRows.slotsOf(diff.current));
      return undefined;
    }

    const { compare } = after.ordering;
    const slots = Array.isArray(known) ? known : Array.from(known);
    const placeOf = (slot: number): number =>
      partitionPoint(0, slots.length, (i) => compare(slots[i], slot) < 0);
    const left = [...transition.slots('removed'), ...updated.before, ...carried.before]
      .map(placeOf)
      .sort((a, b) => b - a);
    for (const at of left) slots.splice(at, 1);
    const coming = [...transition.slots('added'), ...updated.after, ...carried.after].sort(compare);
    const came = coming.map((slot, earlier) => placeOf(slot) + earlier);
    came.forEach((at, i) => slots.splice(at, 0, coming[i]));
    this.last.set(after, slots);
    return { left, came, keys: after.projection.keys(Int32Array.from(coming)) };
  }
}
