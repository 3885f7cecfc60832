import type { NumberArray } from './arrays.js';
import type { Slots } from './bits.js';

const LOW_HALF = new Uint8Array(new Uint32Array([1]).buffer)[0] === 1 ? 0 : 1;

/** Sorts `items` by the `bits` low bits of their keys, stably. It overwrites `keys`, and `items` unless one pass does. */
function sortByKeys(items: Slots, keys: Int32Array, bits: number): Slots {
  const { length } = items;
  const widest = length < 2048 ? 8 : bits <= 16 && length > 1 << bits ? 16 : 11;
  const passes = Math.max(1, Math.ceil(bits / widest));
  const width = Math.ceil(bits / passes);
  const digitMask = (1 << width) - 1;
  const starts = new Int32Array(digitMask + 2);
  let nextItems: Slots = new Int32Array(length);
  let nextKeys: Int32Array = new Int32Array(passes > 1 ? length : 0);

  for (let pass = 0; pass < passes; pass++) {
    const shift = pass * width;
    starts.fill(0);
    for (let i = 0; i < length; i++) starts[((keys[i] >>> shift) & digitMask) + 1]++;
    for (let digit = 0; digit <= digitMask; digit++) starts[digit + 1] += starts[digit];
    const isLast = pass === passes - 1;
    for (let i = 0; i < length; i++) {
      const to = starts[(keys[i] >>> shift) & digitMask]++;
      nextItems[to] = items[i];
      if (!isLast) nextKeys[to] = keys[i];
    }
    [items, nextItems, keys, nextKeys] = [nextItems, items, nextKeys, keys];
  }
  return items;
}

/** Sorts by the bit patterns of doubles, turned so that they order as the numbers do: low half, then high. */
function sortByDoubles(items: Slots, values: Float64Array): Slots {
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

/** Sorts items by their values, stably and with `missing` last, in linear time. It may overwrite `items`. */
export function radixSort(items: Slots, values: NumberArray, missing: number = NaN): Slots {
  const { length } = items;
  let min = Infinity;
  let max = -Infinity;
  let whole = true;
  let sorted = true;
  for (let i = 0; i < length; i++) {
    const value = values[i] === missing ? NaN : values[i];
    if (!(value >= max)) sorted = false;
    if (value < min) min = value;
    if (value > max) max = value;
    if (Math.floor(value) < value) whole = false;
  }
  if (sorted || min > max) return items;
  const missingKey = max - min + 1;
  if (!whole || !(missingKey < 2 ** 32)) return sortByDoubles(items, values.slice(0, length) as Float64Array);
  const keys = new Int32Array(length);
  for (let i = 0; i < length; i++)
    keys[i] = values[i] >= min && values[i] <= max ? values[i] - min : missingKey;
  return sortByKeys(items, keys, 32 - Math.clz32(missingKey));
}
