import { type Bits, countBits, popcount, type Slots } from './bits.js';

/** Takes some of a set's slots. The list is only valid during the call. */
export type ChunkVisitor = (slots: Slots) => void;

/** Slots to be summed up, in chunks that stay in the processor's first cache. */
export interface SlotSet {
  readonly size: number;
  each(visit: ChunkVisitor): void;
}

export const CHUNK = 2048;
/** A chunk ends with a whole word, so it may run over. */
export const CHUNK_ROOM: number = CHUNK + 32;

/** Shared by all visits, so a visitor must not start another. */
export const chunk: Slots = new Int32Array(CHUNK_ROOM);

/**
 * Adds the slots of one word's bits to `chunk` from `at` on, and returns where they end. It writes four a turn,
 * some of them junk, so that the loop seldom ends where the processor does not expect it to.
 */
export function addToChunk(mask: number, word: number, at: number): number {
  const end = at + popcount(mask);
  const top = (word << 5) + 31;
  for (; mask !== 0; at = (at + 4) | 0) {
    const second = mask & (mask - 1),
      third = second & (second - 1),
      fourth = third & (third - 1);
    chunk[at] = top - Math.clz32(mask ^ second);
    chunk[at + 1] = top - Math.clz32(second ^ third);
    chunk[at + 2] = top - Math.clz32(third ^ fourth);
    mask = fourth & (fourth - 1);
    chunk[at + 3] = top - Math.clz32(fourth ^ mask);
  }
  return end;
}

/** Visits the slots in words `[from, to)`. */
export function eachChunk(bits: Bits, from: number, to: number, visit: ChunkVisitor): void {
  for (let word = from; word < to;) {
    let filled = 0;
    for (; word < to && filled < CHUNK; word++)
      if (bits[word] !== 0) filled = addToChunk(bits[word], word, filled);
    if (filled > 0) visit(chunk.subarray(0, filled));
  }
}

const run: Slots = new Int32Array(CHUNK);

/** Visits the slots `[from, to)`. It leaves `chunk` alone, so it may be called during another visit. */
export function eachSlot(from: number, to: number, visit: ChunkVisitor): void {
  for (; from < to; from += CHUNK) {
    const count = Math.min(CHUNK, to - from);
    for (let i = 0; i < count; i++) run[i] = from + i;
    visit(run.subarray(0, count));
  }
}

/** The first `words` words of a bitset. Its size is counted on demand, unless it is given. */
export class SetOfBits implements SlotSet {
  private readonly bits: Bits;
  private readonly words: number;
  private known: number | undefined;

  constructor(bits: Bits, words: number, size?: number) {
    this.bits = bits;
    this.words = words;
    this.known = size;
  }

  get size(): number {
    return (this.known ??= countBits(this.bits, 0, this.words));
  }

  each(visit: ChunkVisitor): void {
    eachChunk(this.bits, 0, this.words, visit);
  }
}

export function setOfSlots(slots: Slots): SlotSet {
  return {
    size: slots.length,
    each(visit) {
      for (let from = 0; from < slots.length; from += CHUNK) visit(slots.subarray(from, from + CHUNK));
    },
  };
}
