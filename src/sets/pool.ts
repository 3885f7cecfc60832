const spare: Int32Array[] = [];
const MOST_SPARE = 4;

/** A scratch bitset of at least `words` words, with any content. Giving it back is optional. */
export function borrow(words: number): Int32Array {
  const bits = spare.pop();
  return bits && bits.length >= words ? bits : new Int32Array(words + (words >> 3));
}

export function giveBack(bits: Int32Array): void {
  if (spare.length < MOST_SPARE) spare.push(bits);
}

const workspaces: (WeakRef<Int32Array> | undefined)[] = [];

/**
 * A table-sized scratch array, with any content, valid until the next call with the same `role`. Fresh memory
 * is slow to touch, so sorts that follow each other share these; the garbage collector may then take them.
 */
export function workspace(role: 0 | 1 | 2 | 3, length: number): Int32Array {
  if (length <= SHORT) return newInts(length);
  let array = workspaces[role]?.deref();
  if (!array || array.length < length) workspaces[role] = new WeakRef((array = new Int32Array(length)));
  return array.subarray(0, length);
}

const SLAB = 1024;
/** The longest array that shares a slab. */
const SHORT = SLAB / 4;
let slab = new ArrayBuffer(0);
let slabUsed = SLAB;

/**
 * A new array of zeros. Past 16 items an array gets memory outside the heap, which takes a microsecond however
 * little it is, so short ones share a buffer. Never transfer that buffer.
 */
export function newInts(length: number): Int32Array {
  if (length <= 16 || length > SHORT) return new Int32Array(length);
  if (slabUsed + length > SLAB) [slab, slabUsed] = [new ArrayBuffer(4 * SLAB), 0];
  const array = new Int32Array(slab, 4 * slabUsed, length);
  slabUsed += length;
  return array;
}

/** A copy of the items `[from, to)`. */
export function copyOf(items: ArrayLike<number>, from = 0, to: number = items.length): Int32Array {
  const copy = newInts(to - from);
  if (copy.length > SHORT && items instanceof Int32Array) copy.set(items.subarray(from, to));
  else for (let i = 0; i < copy.length; i++) copy[i] = items[from + i];
  return copy;
}

const uniform: (WeakRef<Int32Array> | undefined)[] = [];

/** A shared bitset of at least `words` words, with no slot (`fill` 0) or all (-1). It must not be changed. */
export function uniformBits(words: number, fill: 0 | -1): Int32Array {
  let bits = uniform[fill + 1]?.deref();
  if (!bits || bits.length < words)
    uniform[fill + 1] = new WeakRef((bits = new Int32Array(words).fill(fill)));
  return bits;
}
