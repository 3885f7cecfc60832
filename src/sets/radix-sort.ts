import type { Slots } from './bits.js';
import { orderOfDoubles } from './double-sort.js';
import { gather, scatter, sortedPositions } from './kernels.js';
import { newInts, workspace } from './pool.js';

const MISSING = -0x80000000;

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
  let nextItems = newInts(length);
  let nextKeys = workspace(3, passes > 1 ? length : 0);

  for (let pass = 0; pass < passes; pass++) {
    const shift = pass * width;

    const digits = passes === 1 ? keys : digitsOf(keys, shift, digitMask, spareDigits);
    scatter(items, sortedPositions(digits, starts.fill(0)), nextItems);
    if (pass < passes - 1) scatter(keys, digits, nextKeys);
    [items, nextItems, keys, nextKeys] = [nextItems, items, nextKeys, keys];
  }
  return items;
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

/** Sorts items by any doubles, stably and with `NaN` last, in about linear time. It may overwrite the items. */
export function radixSort(items: Slots, values: Float64Array): Slots {
  const keys = workspace(1, items.length);
  for (let i = 0; i < keys.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) keys[i] = MISSING;
    else if ((value | 0) === value && value !== MISSING) keys[i] = value;
    else {
      const order = orderOfDoubles(values, keys.length);
      gather(items, order, order);
      return order;
    }
  }
  return sortByIntegers(items, keys, MISSING);
}
