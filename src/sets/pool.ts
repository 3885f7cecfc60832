import type { Bits } from './bits.js';

const spare: Bits[] = [];
const MOST_SPARE = 6;

/** A scratch bitset of at least `words` words, with any content. Giving it back is optional. */
export function borrow(words: number): Bits {
  const bits = spare.pop();
  return bits && bits.length >= words ? bits : new Int32Array(words + (words >> 3));
}

export function giveBack(bits: Bits): void {
  if (spare.length < MOST_SPARE) spare.push(bits);
}
