import type { NumberArray } from '../sets/arrays.js';
import type { Bits } from '../sets/bits.js';
import type { NumberVector } from '../storage/number-vector.js';

/* Column scans. Each tests the 32 slots of a word without a branch. */

const STAGED_WORDS = 64;
/** Integers of any width are copied here natively first, so that one tight loop serves them all. */
const staged = new Int32Array(STAGED_WORDS * 32);

function scanStaged(
  data: NumberArray,
  bits: Bits,
  from: number,
  to: number,
  matchesAt: (base: number) => number,
): void {
  for (let first = from; first < to; first += STAGED_WORDS) {
    const end = Math.min(to, first + STAGED_WORDS);
    staged.set(data.subarray(first << 5, end << 5));
    for (let word = first; word < end; word++)
      if (bits[word] !== 0) bits[word] &= matchesAt((word - first) << 5);
  }
}

/** Wrapping below `low` makes one unsigned comparison test both ends. */
function stagedWithin(base: number, low: number, span: number): number {
  let matches = 0;
  for (let bit = 0; bit < 32; bit += 2) {
    const even = +((staged[base + bit] - low) >>> 0 <= span >>> 0);
    const odd = +((staged[base + bit + 1] - low) >>> 0 <= span >>> 0);
    matches |= (even | (odd << 1)) << bit;
  }
  return matches;
}

/** Keeps the slots whose raw value lies in `[low, high]`. For an array of integers, both must fit it. */
export function scanInterval(
  data: NumberArray,
  low: number,
  high: number,
  bits: Bits,
  from: number,
  to: number,
): void {
  if (!(data instanceof Float64Array)) {
    const [first, span] = [low | 0, (high - low) | 0];
    return scanStaged(data, bits, from, to, (base) => stagedWithin(base, first, span));
  }
  for (let word = from; word < to; word++) {
    if (bits[word] === 0) continue;
    let matches = 0;
    for (let bit = 0; bit < 32; bit++) {
      const value = data[(word << 5) + bit];
      matches |= (+(value >= low) & +(value <= high)) << bit;
    }
    bits[word] &= matches;
  }
}

/** Keeps the slots whose code has a 1 in `wanted`. */
export function scanCodes(
  codes: NumberArray,
  wanted: Uint8Array,
  bits: Bits,
  from: number,
  to: number,
): void {
  scanStaged(codes, bits, from, to, (base) => {
    let matches = 0;
    for (let bit = 0; bit < 32; bit += 2)
      matches |= (wanted[staged[base + bit]] | (wanted[staged[base + bit + 1]] << 1)) << bit;
    return matches;
  });
}

/** The least whole multiplier of `unit` that reaches `value`. The division alone may round down to one short. */
function unitsReaching(value: number, unit: number): number {
  const units = Math.ceil(value / unit);
  return units * unit < value ? units + 1 : units;
}

/** Keeps the slots whose value lies in `[low, high]`. */
export function scanValues(
  vector: NumberVector,
  low: number,
  high: number,
  bits: Bits,
  from: number,
  to: number,
): void {
  const { data, unit, width, isWhole } = vector;
  // Staying within the width's own range leaves out its mark for missing.
  const first = isWhole ? Math.max(width.min, unitsReaching(low, unit)) : low;
  const last = isWhole ? Math.min(width.max, -unitsReaching(-high, unit)) : high;
  if (first <= last) scanInterval(data, first, last, bits, from, to);
  else bits.fill(0, from, to);
}
