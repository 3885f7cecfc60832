import { type Bits, countBits, type Slots, unpack } from './bits.js';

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

export function eachChunk(bits: Bits, words: number, visit: ChunkVisitor): void {
  for (let word = 0; word < words;) {
    let filled = 0;
    for (; word < words && filled < CHUNK; word++) filled = unpack(bits[word], word, chunk, filled);
    if (filled > 0) visit(chunk.subarray(0, filled));
  }
}

export function setOfBits(bits: Bits, words: number, size?: number): SlotSet {
  return {
    get size() {
      return (size ??= countBits(bits, 0, words));
    },
    each: (visit) => eachChunk(bits, words, visit),
  };
}

export function setOfSlots(slots: Slots): SlotSet {
  return {
    size: slots.length,
    each(visit) {
      for (let from = 0; from < slots.length; from += CHUNK) visit(slots.subarray(from, from + CHUNK));
    },
  };
}
