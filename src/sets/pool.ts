import type { Bits } from './bits.js';

const spare: Bits[] = [];
const MOST_SPARE = 4;

/** A scratch bitset of at least `words` words, with any content. Giving it back is optional. */
export function borrow(words: number): Bits {
  const bits = spare.pop();
  return bits && bits.length >= words ? bits : new Int32Array(words + (words >> 3));
}

export function giveBack(bits: Bits): void {
  if (spare.length < MOST_SPARE) spare.push(bits);
}

const workspaces: (WeakRef<Int32Array> | undefined)[] = [];

/**
 * A table-sized scratch array, with any content, valid until the next call with the same `role`. Fresh memory
 * is slow to touch, so sorts that follow each other share these; the garbage collector may then take them.
 */
export function workspace(role: 0 | 1 | 2 | 3, length: number): Int32Array {
  if (length < 4096) return new Int32Array(length);
  let array = workspaces[role]?.deref();
  if (!array || array.length < length) workspaces[role] = new WeakRef((array = new Int32Array(length)));
  return array.subarray(0, length);
}
