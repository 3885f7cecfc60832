import type { NumberArray } from '../sets/arrays.js';
import { type Bits, lowestBit, popcount } from '../sets/bits.js';

/* Column scans. They test 32 slots to a word without a branch, unless few of the word's bits are set. */

const SPARSE = 6;

/** Keeps the slots whose raw value lies in `[low, high]`. */
export function scanInterval(
  data: NumberArray,
  low: number,
  high: number,
  bits: Bits,
  from: number,
  to: number,
): void {
  for (let word = from; word < to; word++) {
    const base = word << 5;
    let matches = 0;
    if (popcount(bits[word]) <= SPARSE) {
      for (let rest = bits[word]; rest !== 0; rest &= rest - 1) {
        const raw = data[base + lowestBit(rest)];
        matches |= rest & -rest & -(+(raw >= low) & +(raw <= high));
      }
    } else {
      for (let bit = 0; bit < 32; bit++) {
        const raw = data[base + bit];
        matches |= (+(raw >= low) & +(raw <= high)) << bit;
      }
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
  for (let word = from; word < to; word++) {
    if (bits[word] === 0) continue;
    const base = word << 5;
    let matches = 0;
    for (let bit = 0; bit < 32; bit++) matches |= wanted[codes[base + bit]] << bit;
    bits[word] &= matches;
  }
}
