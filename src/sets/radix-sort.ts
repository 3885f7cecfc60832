import type { Slots } from './bits.js';
import { countAll, gather, scatter, takeTurns } from './kernels.js';
import { workspace } from './pool.js';

const MISSING = -0x80000000;

const LOW_HALF = new Uint8Array(new Uint32Array([1]).buffer)[0] === 1 ? 0 : 1;

function digitsOf(keys: Int32Array, shift: number, mask: number, digits: Int32Array): Int32Array {
  for (let i = 0; i < keys.length; i++) digits[i] = (keys[i] >>> shift) & mask;
  return digits;
}

/** Sorts `items` by the `bits` low bits of their keys, stably. It overwrites `keys`, and `items` unless one pass does. */
function sortByKeys(items: Slots, keys: Int32Array, bits: number): Slots {
  const { length } = items;
  const widest = length < 2048 ? 8 : bits <= 16 && length > 1 << bits ? 16 : 11;
  const passes = Math.max(1, Math.ceil(bits / widest));
  const width = Math.ceil(bits / passes);
  const digitMask = (1 << width) - 1;
  const starts = new Int32Array(digitMask + 2);
  const spareDigits = workspace(2, passes > 1 ? length : 0);
  let nextItems: Slots = new Int32Array(length);
  let nextKeys = workspace(3, passes > 1 ? length : 0);

  for (let pass = 0; pass < passes; pass++) {
    const shift = pass * width;
    starts.fill(0);
    const digits = passes === 1 ? keys : digitsOf(keys, shift, digitMask, spareDigits);
    countAll(starts.subarray(1), digits, length, 1);
    for (let digit = 0; digit <= digitMask; digit++) starts[digit + 1] += starts[digit];
    takeTurns(starts, digits);
    scatter(items, digits, nextItems);
    if (pass < passes - 1) scatter(keys, digits, nextKeys);
    [items, nextItems, keys, nextKeys] = [nextItems, items, nextKeys, keys];
  }
  return items;
}

/** Sorts by the bit patterns of doubles, turned so that they order as the numbers do: low half, then high. */
function sortByPatterns(items: Slots, values: Float64Array): Slots {
  const { length } = items;
  const halves = new Int32Array(values.buffer, values.byteOffset, length * 2);
  const keys = new Int32Array(length);
  let order: Slots = new Int32Array(length);
  for (let i = 0; i < length; i++) {
    if (Number.isNaN(values[i])) halves.fill(0x7fffffff, 2 * i, 2 * i + 2);
    else values[i] += 0;
    order[i] = i;
    keys[i] = halves[2 * i + LOW_HALF] ^ (halves[2 * i + 1 - LOW_HALF] >> 31);
  }
  order = sortByKeys(order, keys, 32);
  for (let i = 0; i < length; i++) {
    const high = halves[2 * order[i] + 1 - LOW_HALF];
    keys[i] = high ^ ((high >> 31) | 0x80000000);
  }
  order = sortByKeys(order, keys, 32);
  for (let i = 0; i < length; i++) order[i] = items[order[i]];
  return order;
}

/** Two passes of a radix sort. */
const SCALE = 2 ** 22 - 2;
const SHORT_RUN = 48;

/** Sorts by place on a scale from the least value to the greatest, and then each run that shares a place. */
function sortByDoubles(items: Slots, values: Float64Array): Slots {
  const { length } = items;
  let [min, max] = [Infinity, -Infinity];
  for (let i = 0; i < length; i++) {
    if (values[i] < min) min = values[i];
    if (values[i] > max) max = values[i];
  }
  const scale = SCALE / (max - min);
  if (!(scale > 0 && scale < Infinity)) return sortByPatterns(items, values);
  const placeOf = (value: number): number => (Number.isNaN(value) ? SCALE + 1 : ((value - min) * scale) | 0);
  const keys = new Int32Array(length);
  const positions = new Int32Array(length);
  for (let i = 0; i < length; i++) {
    keys[i] = placeOf(values[i]);
    positions[i] = i;
  }
  const order = sortByKeys(positions, keys, 22);
  const sorted = new Float64Array(length);
  gather(values, order, sorted);
  gather(items, order, order);

  for (let from = 0, to = 0; from < length; from = to) {
    const place = placeOf(sorted[from]);
    let isSorted = true;
    for (to = from + 1; to < length && placeOf(sorted[to]) === place; to++)
      if (sorted[to] < sorted[to - 1]) isSorted = false;
    if (isSorted) continue;
    if (to - from <= SHORT_RUN) sortByInsertion(order, sorted, from, to);
    else order.set(sortByPatterns(order.subarray(from, to), sorted.subarray(from, to)), from);
  }
  return order;
}

function sortByInsertion(items: Slots, values: Float64Array, from: number, to: number): void {
  for (let i = from + 1; i < to; i++) {
    const item = items[i];
    const value = values[i];
    let at = i;
    for (; at > from && values[at - 1] > value; at--) {
      items[at] = items[at - 1];
      values[at] = values[at - 1];
    }
    items[at] = item;
    values[at] = value;
  }
}

/** Sorts items by whole keys, stably and with `missing` last, in linear time. It may overwrite both. */
export function sortByIntegers(items: Slots, keys: Int32Array, missing: number): Slots {
  let min = 0x7fffffff;
  let max = -0x7fffffff;
  let disorder = 0;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (key === missing || key < max) disorder = 1;
    if (key === missing) continue;
    if (key < min) min = key;
    if (key > max) max = key;
  }
  if (disorder === 0 || min > max) return items;
  const missingKey = (max - min + 1) | 0;
  for (let i = 0; i < keys.length; i++) keys[i] = keys[i] === missing ? missingKey : keys[i] - min;
  return sortByKeys(items, keys, 32 - Math.clz32(missingKey));
}

/** Sorts items by any doubles, stably and with `NaN` last, in linear time. It may overwrite both. */
export function radixSort(items: Slots, values: Float64Array): Slots {
  const keys = new Int32Array(items.length);
  for (let i = 0; i < keys.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) keys[i] = MISSING;
    else if ((value | 0) === value && value !== MISSING) keys[i] = value;
    else return sortByDoubles(items, values);
  }
  return sortByIntegers(items, keys, MISSING);
}
