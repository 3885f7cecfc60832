import { newInts } from './pool.js';

/** A set of slots: slot `s` is bit `s & 31` of word `s >> 5`. */
export type Bits = Int32Array;

/** Slots as a list. */
export type Slots = Int32Array;

export const NO_SLOTS: Slots = new Int32Array(0);

export function wordsFor(slots: number): number {
  return (slots + 31) >> 5;
}

export function has(bits: Bits, slot: number): boolean {
  return (bits[slot >> 5] & (1 << slot)) !== 0;
}

export function toggle(bits: Bits, slot: number): void {
  bits[slot >> 5] ^= 1 << slot;
}

/** The position of the lowest set bit. */
export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

function countsPerNibble(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  return ((pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)) | 0;
}

function countsPerByte(nibbles: number): number {
  return (nibbles & 0x0f0f0f0f) + ((nibbles >>> 4) & 0x0f0f0f0f);
}

function sumOfBytes(bytes: number): number {
  return Math.imul(bytes, 0x01010101) >>> 24;
}

export function popcount(word: number): number {
  return sumOfBytes(countsPerByte(countsPerNibble(word)));
}

export function countBits(bits: Bits, from: number, to: number): number {
  let count = 0;
  let word = from;
  for (; (to - word) % 4 > 0; word++) count += popcount(bits[word]);
  for (; word < to; word += 4) {
    // Counts per half byte reach 8 at most in two words, and counts per byte 32 in four.
    const first = (countsPerNibble(bits[word]) + countsPerNibble(bits[word + 1])) | 0;
    const second = (countsPerNibble(bits[word + 2]) + countsPerNibble(bits[word + 3])) | 0;
    count = (count + sumOfBytes(countsPerByte(first) + countsPerByte(second))) | 0;
  }
  return count;
}

/** Writes the slots of one word's bits to `out` from `at` on, and returns where it stopped. */
export function unpack(mask: number, word: number, out: Slots, at: number): number {
  const base = word << 5;
  if (mask === -1) for (let bit = 0; bit < 32; bit++) out[at++] = base + bit;
  else for (; mask !== 0; mask &= mask - 1) out[at++] = base + lowestBit(mask);
  return at;
}

export function slotsOf(bits: Bits, from: number, to: number): Slots {
  const slots = newInts(countBits(bits, from, to));
  for (let word = from, at = 0; at < slots.length; word++) at = unpack(bits[word], word, slots, at);
  return slots;
}

/** Sets the slots `[first, end)` and clears the rest of their words. */
export function fillSlots(bits: Bits, first: number, end: number): void {
  if (first >= end) return;
  bits.fill(-1, first >> 5, wordsFor(end));
  bits[first >> 5] &= -1 << first;
  bits[(end - 1) >> 5] &= -1 >>> (31 - ((end - 1) & 31));
}

export function copyWords(target: Bits, source: Bits, from: number, to: number): void {
  // `subarray` allocates, which costs more than a short loop.
  if (to - from > 64) target.set(source.subarray(from, to), from);
  else for (let word = from; word < to; word++) target[word] = source[word];
}

/** The bits of one word's `mask` whose slots pass `test`. */
export function keptOf(mask: number, word: number, test: (slot: number) => boolean): number {
  let kept = 0;
  for (; mask !== 0; mask &= mask - 1) if (test((word << 5) + lowestBit(mask))) kept |= mask & -mask;
  return kept;
}

/** Clears the bits in words `[from, to)` of the slots that fail `test`. */
export function keepWhere(bits: Bits, from: number, to: number, test: (slot: number) => boolean): void {
  for (let word = from; word < to; word++) bits[word] = keptOf(bits[word], word, test);
}
