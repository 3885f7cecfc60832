import { damagedBuffer } from '../bytes.js';
import { type BackwardBits, bitsAt, highestBit } from './bits.js';

/** A finite state entropy code. Each entry packs a state's symbol, its count of bits and the base of its successors. */
export interface FseTable {
  readonly accuracy: number;
  readonly entries: Int32Array;
}

export function symbolOf(entry: number): number {
  return entry & 255;
}

export function firstEntry({ accuracy, entries }: FseTable, bits: BackwardBits): number {
  return entries[bits.read(accuracy)];
}

export function nextEntry({ entries }: FseTable, entry: number, bits: BackwardBits): number {
  return entries[(entry >> 16) + bits.read((entry >> 8) & 255)];
}

/** `shares` gives each symbol's number of states, where -1 is a rare symbol with one. */
export function fseTable(accuracy: number, shares: readonly number[]): FseTable {
  const size = 1 << accuracy;
  const entries = new Int32Array(size);
  let firstRare = size;
  shares.forEach((share, symbol) => share < 0 && (entries[--firstRare] = symbol));
  let state = 0;
  shares.forEach((share, symbol) => {
    for (let i = 0; i < share; i++) {
      entries[state] = symbol;
      do state = (state + (size >> 1) + (size >> 3) + 3) & (size - 1);
      while (state >= firstRare);
    }
  });
  const ranks = shares.map(Math.abs);
  entries.forEach((symbol, i) => {
    const rank = ranks[symbol]++;
    const count = accuracy - highestBit(rank);
    entries[i] = symbol | (count << 8) | (((rank << count) - size) << 16);
  });
  return { accuracy, entries };
}

/** The table that `bytes` start with, and the bytes after it. */
export function readFseTable(
  bytes: Uint8Array,
  mostAccuracy: number,
  symbols: number,
): [FseTable, Uint8Array] {
  const accuracy = 5 + bitsAt(bytes, 0, 4);
  if (accuracy > mostAccuracy) damagedBuffer();
  const shares: number[] = [];
  let position = 4;
  for (let left = 1 << accuracy; left > 0; left -= Math.abs(shares.at(-1)!)) {
    // The values up to `left + 1` leave some codes of `width + 1` bits spare, so the smallest take one bit less.
    const width = highestBit(left + 1);
    const spare = (2 << width) - left - 2;
    let value = bitsAt(bytes, position, width);
    position += width;
    if (value >= spare && bitsAt(bytes, position++, 1) === 1) value += (1 << width) - spare;
    shares.push(value - 1);
    for (let zeros = 3; value === 1 && zeros === 3 && shares.length <= symbols; position += 2) {
      zeros = bitsAt(bytes, position, 2);
      for (let i = 0; i < zeros; i++) shares.push(0);
    }
    if (shares.length > symbols || position > bytes.length * 8) damagedBuffer();
  }
  return [fseTable(accuracy, shares), bytes.subarray((position + 7) >> 3)];
}
