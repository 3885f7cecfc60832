import type { NumberArray } from './arrays.js';
import type { Bits, Slots } from './bits.js';

/*
 * The loops that a step spends its time in. Each handles several items a turn, with the loads ahead of the stores:
 * an engine checks every array anew on each turn, and the loads of one turn can wait for memory together. That
 * makes them two to four times as fast as the plain loop at their end.
 */

/** Adds `sign` to the count of each slot's code. */
export function countCodes(counts: Int32Array, codes: NumberArray, slots: Slots, sign: number): void {
  let i = 0;
  for (; i + 8 <= slots.length; i += 8) {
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
  for (; i < slots.length; i++) counts[codes[slots[i]]] += sign;
}

/** Writes the value at each slot to `out`. */
export function gather(values: NumberArray, slots: Slots, out: NumberArray): void {
  let i = 0;
  for (; i + 4 <= slots.length; i += 4) {
    const a = values[slots[i]],
      b = values[slots[i + 1]],
      c = values[slots[i + 2]],
      d = values[slots[i + 3]];
    out[i] = a;
    out[i + 1] = b;
    out[i + 2] = c;
    out[i + 3] = d;
  }
  for (; i < slots.length; i++) out[i] = values[slots[i]];
}

/** Writes the slots that are in `members` to `out`, which needs room for all, and returns their number. */
export function keepMembers(slots: Slots, members: Bits, out: Slots): number {
  let kept = 0;
  let i = 0;
  for (; i + 4 <= slots.length; i += 4) {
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
  for (; i < slots.length; i++) if ((members[slots[i] >> 5] >>> slots[i]) & 1) out[kept++] = slots[i];
  return kept;
}

export function toggleAll(bits: Bits, slots: Slots): void {
  let i = 0;
  for (; i + 4 <= slots.length; i += 4) {
    const a = slots[i],
      b = slots[i + 1],
      c = slots[i + 2],
      d = slots[i + 3];
    bits[a >> 5] ^= 1 << a;
    bits[b >> 5] ^= 1 << b;
    bits[c >> 5] ^= 1 << c;
    bits[d >> 5] ^= 1 << d;
  }
  for (; i < slots.length; i++) bits[slots[i] >> 5] ^= 1 << slots[i];
}

/** Writes to `out` the first `words` words of `base` AND each operand, or with `invert` -1 each one's complement. */
export function intersectAll(
  out: Bits,
  base: Bits,
  operands: readonly Bits[],
  invert: number,
  words: number,
): void {
  let word = 0;
  for (; word + 4 <= words; word += 4) {
    let a = base[word],
      b = base[word + 1],
      c = base[word + 2],
      d = base[word + 3];
    for (let k = 0; k < operands.length; k++) {
      const operand = operands[k];
      a &= operand[word] ^ invert;
      b &= operand[word + 1] ^ invert;
      c &= operand[word + 2] ^ invert;
      d &= operand[word + 3] ^ invert;
    }
    out[word] = a;
    out[word + 1] = b;
    out[word + 2] = c;
    out[word + 3] = d;
  }
  for (; word < words; word++) {
    let value = base[word];
    for (const operand of operands) value &= operand[word] ^ invert;
    out[word] = value;
  }
}
