import type { Slots } from './bits.js';
import { copyOf, newInts } from './pool.js';

export type NumberArray = Uint8Array | Int16Array | Int32Array | Float64Array;

/** The array itself if it is long enough, or else a longer copy with room to grow. */
export function grown<T extends NumberArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const capacity = Math.max(length, array.length + (array.length >> 2) + 8);
  const copy = new (array.constructor as new (length: number) => T)(capacity);
  copy.set(array);
  return copy;
}

/** The first position in `[from, to)` that is not `isBefore`, which must hold for a leading run only. */
export function partitionPoint(from: number, to: number, isBefore: (position: number) => boolean): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (isBefore(middle)) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** `partitionPoint` for an answer that is likely near `from`. */
export function gallop(from: number, to: number, isBefore: (position: number) => boolean): number {
  let reach = 1;
  while (from + reach < to && isBefore(from + reach - 1)) reach *= 2;
  return partitionPoint(from + (reach >> 1), Math.min(to, from + reach), isBefore);
}

/** `Int32Array.filter` is several times slower than this. */
export function filterSlots(slots: Slots, keep: (slot: number) => boolean): Slots {
  const kept = newInts(slots.length);
  let count = 0;
  for (let i = 0; i < slots.length; i++) if (keep(slots[i])) kept[count++] = slots[i];
  return count === slots.length ? kept : copyOf(kept, 0, count);
}

export function concatSlots(lists: readonly ArrayLike<number>[]): Slots {
  const all = newInts(lists.reduce((length, list) => length + list.length, 0));
  lists.reduce((at, list) => (all.set(list, at), at + list.length), 0);
  return all;
}

export function sameSlots(a: Slots, b: Slots): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Sorts the first `count` items. A single write changes a word or two, which is not worth a call into the native sort. */
export function sortFirst(items: Int32Array, count: number): void {
  for (let i = 1; i < count; i++) if (items[i] < items[i - 1]) return void items.subarray(0, count).sort();
}

export type Compare = (a: number, b: number) => number;

/** Merges two sorted lists. It compares by binary search, so a few items go into a long list at copying speed. */
export function mergeSorted(many: Slots, few: Slots, compare: Compare): Slots {
  if (few.length === 0) return many;
  const merged = newInts(many.length + few.length);
  let taken = 0;
  for (let i = 0; i < few.length; i++) {
    const until = gallop(taken, many.length, (position) => compare(many[position], few[i]) < 0);
    if (until - taken > 64) merged.set(many.subarray(taken, until), taken + i);
    else for (let position = taken; position < until; position++) merged[position + i] = many[position];
    merged[until + i] = few[i];
    taken = until;
  }
  merged.set(many.subarray(taken), taken + few.length);
  return merged;
}

/** A sorted list without a few of its items, which must be sorted too. */
export function withoutSorted(many: Slots, few: Slots, compare: Compare): Slots {
  if (few.length === 0) return many;
  const kept = newInts(many.length - few.length);
  let taken = 0;
  for (let i = 0; i < few.length; i++) {
    const at = partitionPoint(taken, many.length, (position) => compare(many[position], few[i]) < 0);
    kept.set(many.subarray(taken, at), taken - i);
    taken = at + 1;
  }
  kept.set(many.subarray(taken), taken - few.length);
  return kept;
}

/**
 * The first `count` items under a total order, sorted, in linear time whatever order they come in.
 * `narrow` is a quick way to drop some of those that come after a cut-off.
 */
export function firstSorted(
  items: Slots,
  count: number,
  compare: Compare,
  sort: (items: Slots) => Slots,
  narrow?: (items: Slots, cutOff: number) => Slots,
): Slots {
  if (items.length > 4 * count + 64) {
    // A sample picks a cut-off that rather more than `count` items should pass.
    const stride = Math.min(count + 7, 31) | 1;
    const sample = newInts(Math.floor(items.length / stride));
    for (let i = 0; i < sample.length; i++) sample[i] = items[i * stride];
    const leaders = firstSorted(sample, Math.ceil((1.5 * count) / stride) + 4, compare, sort, narrow);
    const cutOff = leaders[leaders.length - 1];
    const passed = filterSlots(narrow?.(items, cutOff) ?? items, (item) => compare(item, cutOff) <= 0);
    if (passed.length >= count) items = passed;
  }
  const sorted = sort(items);
  return sorted.length > count ? copyOf(sorted, 0, count) : sorted;
}

/** The least and greatest of `ends` and the first `length` values, apart from infinities and the mark for missing. */
export function extentOf(
  values: NumberArray,
  length: number,
  missing: number = NaN,
  ends: readonly number[] = [],
): number[] {
  let [min = Infinity, max = -Infinity] = ends;
  for (let i = 0; i < length; i++) {
    const value = values[i];
    if (value < min && value !== missing && value > -Infinity) min = value;
    if (value > max && value !== missing && value < Infinity) max = value;
  }
  return [min, max];
}
