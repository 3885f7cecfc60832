import type { NumberArray } from './arrays.js';
import type { Bits, Slots } from './bits.js';

/*
 * The loops that a step spends its time in. Each handles several items a turn, with the loads ahead of the stores:
 * an engine checks every array anew on each turn, and the loads of one turn can wait for memory together. That
 * makes them two to four times as fast as the plain loop that each starts with.
 */

/** Adds `sign` to the count of each slot's code. */
export function countCodes(counts: Int32Array, codes: NumberArray, slots: Slots, sign: number): void {
  let i = 0;
  for (; i < slots.length % 8; i++) counts[codes[slots[i]]] += sign;
  for (; i < slots.length; i += 8) {
    const a = codes[slots[i]],
      b = codes[slots[i + 1]],
      c = codes[slots[i + 2]],
      d = codes[slots[i + 3]];
    const e = codes[slots[i + 4]],
      f = codes[slots[i + 5]],
      g = codes[slots[i + 6]],
      h = codes[slots[i + 7]];
    counts[a] += sign;
    counts[b] += sign;
    counts[c] += sign;
    counts[d] += sign;
    counts[e] += sign;
    counts[f] += sign;
    counts[g] += sign;
    counts[h] += sign;
  }
}

/** Writes the value at each slot to `out`. */
export function gather(values: NumberArray, slots: Slots, out: NumberArray): void {
  let i = 0;
  for (; i < slots.length % 4; i++) out[i] = values[slots[i]];
  for (; i < slots.length; i += 4) {
    const a = values[slots[i]],
      b = values[slots[i + 1]],
      c = values[slots[i + 2]],
      d = values[slots[i + 3]];
    out[i] = a;
    out[i + 1] = b;
    out[i + 2] = c;
    out[i + 3] = d;
  }
}

/** The sum of the values at the slots. A chunk of 32-bit integers adds up without rounding. */
export function sumAt(values: NumberArray, slots: Slots): number {
  let sum = 0;
  let i = 0;
  for (; i < slots.length % 4; i++) sum += values[slots[i]];
  for (; i < slots.length; i += 4)
    sum += values[slots[i]] + values[slots[i + 1]] + (values[slots[i + 2]] + values[slots[i + 3]]);
  return sum;
}

/** Writes the slots that are in `members` to `out`, which needs room for all, and returns their number. */
export function keepMembers(slots: Slots, members: Bits, out: Slots): number {
  let kept = 0;
  let i = 0;
  for (; i < slots.length % 4; i++) if ((members[slots[i] >> 5] >>> slots[i]) & 1) out[kept++] = slots[i];
  for (; i < slots.length; i += 4) {
    const a = slots[i],
      b = slots[i + 1],
      c = slots[i + 2],
      d = slots[i + 3];
    const afterA = kept + ((members[a >> 5] >>> a) & 1);
    const afterB = afterA + ((members[b >> 5] >>> b) & 1);
    const afterC = afterB + ((members[c >> 5] >>> c) & 1);
    const afterD = afterC + ((members[d >> 5] >>> d) & 1);
    out[kept] = a;
    out[afterA] = b;
    out[afterB] = c;
    out[afterC] = d;
    kept = afterD;
  }
  return kept;
}

export function toggleAll(bits: Bits, slots: Slots): void {
  let i = 0;
  for (; i < slots.length % 4; i++) bits[slots[i] >> 5] ^= 1 << slots[i];
  for (; i < slots.length; i += 4) {
    const a = slots[i],
      b = slots[i + 1],
      c = slots[i + 2],
      d = slots[i + 3];
    bits[a >> 5] ^= 1 << a;
    bits[b >> 5] ^= 1 << b;
    bits[c >> 5] ^= 1 << c;
    bits[d >> 5] ^= 1 << d;
  }
}

/** Keeps in words `[from, to)` of `bits` the slots that are in `other` or, with `invert` -1, that are not. */
export function keepAmong(bits: Bits, other: Bits, invert: 0 | -1, from: number, to: number): void {
  let word = from;
  for (; (to - word) % 4 > 0; word++) bits[word] &= other[word] ^ invert;
  for (; word < to; word += 4) {
    const a = bits[word] & (other[word] ^ invert),
      b = bits[word + 1] & (other[word + 1] ^ invert),
      c = bits[word + 2] & (other[word + 2] ^ invert),
      d = bits[word + 3] & (other[word + 3] ^ invert);
    bits[word] = a;
    bits[word + 1] = b;
    bits[word + 2] = c;
    bits[word + 3] = d;
  }
}

const STAGED = 2048;
/** Arrays at fixed addresses need so few checks that copying words here and back saves time. */
const common = new Int32Array(STAGED);
const operand = new Int32Array(STAGED);

function intersectStaged(words: number): void {
  for (let word = 0; word < STAGED && word < words; word += 8) {
    common[word] &= operand[word];
    common[word + 1] &= operand[word + 1];
    common[word + 2] &= operand[word + 2];
    common[word + 3] &= operand[word + 3];
    common[word + 4] &= operand[word + 4];
    common[word + 5] &= operand[word + 5];
    common[word + 6] &= operand[word + 6];
    common[word + 7] &= operand[word + 7];
  }
}

/** Writes to `out` the first `words` words of the intersection of one or more sets. */
export function intersectAll(out: Bits, sets: readonly Bits[], words: number): void {
  for (let from = 0; from < words; from += STAGED) {
    const to = Math.min(words, from + STAGED);
    common.set(sets[0].subarray(from, to));
    for (let i = 1; i < sets.length; i++) {
      operand.set(sets[i].subarray(from, to));
      intersectStaged(to - from);
    }
    out.set(common.subarray(0, to - from), from);
  }
}

/** Adds `sign` to the count of each of the first `length` keys. */
export function countAll(counts: Int32Array, keys: Int32Array, length: number, sign: number): void {
  let i = 0;
  for (; i < length % 4; i++) counts[keys[i]] += sign;
  for (; i < length; i += 4) {
    const a = keys[i],
      b = keys[i + 1],
      c = keys[i + 2],
      d = keys[i + 3];
    counts[a] += sign;
    counts[b] += sign;
    counts[c] += sign;
    counts[d] += sign;
  }
}

/**
 * Replaces each key with its position in a stable sort. `counters` must be zeros, one more than there can be keys,
 * and is left with where each key's run ends.
 */
export function sortedPositions(keys: Int32Array, counters: Int32Array): Int32Array {
  countAll(counters.subarray(1), keys, keys.length, 1);
  for (let key = 1; key < counters.length; key++) counters[key] += counters[key - 1];
  let i = 0;
  for (; i < keys.length % 4; i++) keys[i] = counters[keys[i]]++;
  for (; i < keys.length; i += 4) {
    const a = keys[i],
      b = keys[i + 1],
      c = keys[i + 2],
      d = keys[i + 3];
    keys[i] = counters[a]++;
    keys[i + 1] = counters[b]++;
    keys[i + 2] = counters[c]++;
    keys[i + 3] = counters[d]++;
  }
  return keys;
}

/** Writes each value to its place in `out`. */
export function scatter(values: Int32Array, places: Int32Array, out: NumberArray): void {
  let i = 0;
  for (; i < places.length % 4; i++) out[places[i]] = values[i];
  for (; i < places.length; i += 4) {
    const a = places[i],
      b = places[i + 1],
      c = places[i + 2],
      d = places[i + 3];
    out[a] = values[i];
    out[b] = values[i + 1];
    out[c] = values[i + 2];
    out[d] = values[i + 3];
  }
}

/** Sets the bit of each slot. */
export function setAll(bits: Bits, slots: Slots): void {
  let i = 0;
  for (; i < slots.length % 4; i++) bits[slots[i] >> 5] |= 1 << slots[i];
  for (; i < slots.length; i += 4) {
    const a = slots[i],
      b = slots[i + 1],
      c = slots[i + 2],
      d = slots[i + 3];
    bits[a >> 5] |= 1 << a;
    bits[b >> 5] |= 1 << b;
    bits[c >> 5] |= 1 << c;
    bits[d >> 5] |= 1 << d;
  }
}

/** Toggles in the first `words` words of `bits` the slots that are in one of two sets but not both. */
export function toggleDifference(bits: Bits, first: Bits, second: Bits, words: number): void {
  let word = 0;
  for (; word < words % 4; word++) bits[word] ^= first[word] ^ second[word];
  for (; word < words; word += 4) {
    const a = first[word] ^ second[word],
      b = first[word + 1] ^ second[word + 1],
      c = first[word + 2] ^ second[word + 2],
      d = first[word + 3] ^ second[word + 3];
    bits[word] ^= a;
    bits[word + 1] ^= b;
    bits[word + 2] ^= c;
    bits[word + 3] ^= d;
  }
}

export function markAll(marks: Int16Array, slots: Slots, mark: number): void {
  let i = 0;
  for (; i < slots.length % 4; i++) marks[slots[i]] = mark;
  for (; i < slots.length; i += 4) {
    const a = slots[i],
      b = slots[i + 1],
      c = slots[i + 2],
      d = slots[i + 3];
    marks[a] = marks[b] = marks[c] = marks[d] = mark;
  }
}
