import { grown } from './arrays.js';
import {
  type Bits,
  copyWords,
  countBits,
  lowestBit,
  NO_SLOTS,
  popcount,
  type Slots,
  wordsFor,
} from './bits.js';
import { addToChunk, chunk, CHUNK, type ChunkVisitor, eachChunk, type SlotSet } from './slot-set.js';

/** So many words are sampled, of sets that have more than `SAMPLED` of them. */
const SAMPLE = 64;
const SAMPLED = 1024;
/** Room for a delta is made for so many words at a time. */
const BLOCK = 2048;

/** Toggles that wait to be collected, and a bit per word that has any. Both are all zero between calls. */
let pending: Bits = NO_SLOTS;
let pendingWords: Bits = NO_SLOTS;

/**
 * A bitset with its latest delta: the words that changed, ascending, and their XOR masks.
 * Between two calls of `begin`, change each word at most once and in ascending order.
 */
export class TrackedSet implements SlotSet {
  bits: Bits = NO_SLOTS;
  wordCount = 0;
  changes = 0;
  words: Int32Array = NO_SLOTS;
  masks: Int32Array = NO_SLOTS;
  /** Whether the set has been replaced, and so has changed by more than its delta. */
  isReplaced = false;
  /** Counted on demand; -1 while unknown. */
  private addedCount = -1;
  private removedCount = -1;
  private sizeBefore = 0;

  /** Starts a new delta. */
  begin(wordCount: number): void {
    if (this.changes > 0) {
      const known = this.sizeBefore >= 0 && this.addedCount >= 0;
      this.sizeBefore = known ? this.sizeBefore + this.addedCount - this.removedCount : -1;
    }
    this.bits = grown(this.bits, wordCount);
    this.wordCount = wordCount;
    this.changes = 0;
    this.addedCount = -1;
    this.isReplaced = false;
  }

  /** Makes room for `count` more changed words. */
  reserve(count: number): void {
    this.words = grown(this.words, this.changes + count);
    this.masks = grown(this.masks, this.changes + count);
  }

  /** Needs reserved room. It does not branch, as changed and unchanged words mix unpredictably. */
  assign(word: number, value: number): void {
    const mask = this.bits[word] ^ value;
    this.bits[word] = value;
    this.words[this.changes] = word;
    this.masks[this.changes] = mask;
    this.changes += (mask | -mask) >>> 31;
  }

  /**
   * Takes over the words `[from, to)` of `source`. It keeps no delta where a sample shows that readers would
   * rather start again: many words change, and so do more slots than `share` of those that the set then holds.
   */
  assignWords(source: Bits, from: number, to: number, share = 0.5): void {
    if (this.isReplaced || (to - from > SAMPLED && this.wouldBeReplaced(source, from, to, share))) {
      this.isReplaced = true;
      this.sizeBefore = -1;
    } else
      for (let word = from; word < to; word += BLOCK)
        this.noteChanges(source, word, Math.min(to, word + BLOCK));
    copyWords(this.bits, source, from, to);
  }

  private wouldBeReplaced(source: Bits, from: number, to: number, share: number): boolean {
    let [words, flipped, held] = [0, 0, 0];
    for (let i = 0; i < SAMPLE; i++) {
      const word = from + Math.floor((i * (to - from)) / SAMPLE);
      words += +(source[word] !== this.bits[word]);
      flipped += popcount(source[word] ^ this.bits[word]);
      held += popcount(source[word]);
    }
    return words > SAMPLE / 4 && flipped >= held * share;
  }

  private noteChanges(source: Bits, from: number, to: number): void {
    this.reserve(to - from);
    const { bits, words, masks } = this;
    let word = from;
    for (; word < from + ((to - from) % 4); word++) this.assign(word, source[word]);
    // Four words a turn, for the reasons in `kernels.ts`.
    let { changes } = this;
    for (; word < to; word += 4) {
      const a = bits[word] ^ source[word],
        b = bits[word + 1] ^ source[word + 1],
        c = bits[word + 2] ^ source[word + 2],
        d = bits[word + 3] ^ source[word + 3];
      if ((a | b | c | d) === 0) continue;
      const atB = changes + +(a !== 0);
      const atC = atB + +(b !== 0);
      const atD = atC + +(c !== 0);
      words[changes] = word;
      masks[changes] = a;
      words[atB] = word + 1;
      masks[atB] = b;
      words[atC] = word + 2;
      masks[atC] = c;
      words[atD] = word + 3;
      masks[atD] = d;
      changes = atD + +(d !== 0);
    }
    this.changes = changes;
  }

  /** Toggles slots in any order, at a cost that depends on their number. */
  toggleSlots(lists: readonly Slots[]): void {
    const markCount = wordsFor(this.wordCount);
    const toggles = (pending = grown(pending, this.wordCount));
    const marks = (pendingWords = grown(pendingWords, markCount));
    let count = 0;
    for (const slots of lists) {
      count += slots.length;
      for (let i = 0; i < slots.length; i++) {
        const word = slots[i] >> 5;
        toggles[word] ^= 1 << slots[i];
        marks[word >> 5] |= 1 << word;
      }
    }
    this.reserve(Math.min(count, this.wordCount));
    for (let mark = 0; mark < markCount; mark++) {
      while (
        mark + 4 < markCount &&
        (marks[mark] | marks[mark + 1] | marks[mark + 2] | marks[mark + 3]) === 0
      )
        mark += 4;
      for (let rest = marks[mark]; rest !== 0; rest &= rest - 1) {
        const word = (mark << 5) + lowestBit(rest);
        this.assign(word, this.bits[word] ^ toggles[word]);
        toggles[word] = 0;
      }
      marks[mark] = 0;
    }
  }

  get added(): number {
    if (this.addedCount < 0) this.measure();
    return this.addedCount;
  }

  get removed(): number {
    if (this.addedCount < 0) this.measure();
    return this.removedCount;
  }

  get size(): number {
    const growth = this.added - this.removed;
    if (this.sizeBefore < 0) this.sizeBefore = countBits(this.bits, 0, this.wordCount) - growth;
    return this.sizeBefore + growth;
  }

  /** Whether the delta has more slots than the set. It goes by a sample where counting would cost much. */
  get isDeltaLarger(): boolean {
    if (this.changes < SAMPLED) return this.size < this.added + this.removed;
    const estimate = (words: Int32Array, count: number): number => {
      let slots = 0;
      for (let i = 0; i < SAMPLE; i++) slots += popcount(words[Math.floor((i * count) / SAMPLE)]);
      return slots * count;
    };
    return estimate(this.bits, this.wordCount) < estimate(this.masks, this.changes);
  }

  each(visit: ChunkVisitor): void {
    eachChunk(this.bits, 0, this.wordCount, visit);
  }

  /** Visits the slots that the delta added (`sign` 1) or removed (-1). */
  eachChanged(sign: 1 | -1, visit: ChunkVisitor): void {
    if (this.addedCount >= 0 && (sign > 0 ? this.addedCount : this.removedCount) === 0) return;
    const { bits, words, masks, changes } = this;
    const invert = sign >> 1;
    for (let i = 0; i < changes;) {
      let filled = 0;
      for (; i < changes && filled < CHUNK; i++) {
        filled = addToChunk(masks[i] & (bits[words[i]] ^ invert), words[i], filled);
      }
      if (filled > 0) visit(chunk.subarray(0, filled));
    }
  }

  private measure(): void {
    const { bits, words, masks, changes } = this;
    let added = 0;
    let flipped = 0;
    for (let i = 0; i < changes; i++) {
      added += popcount(masks[i] & bits[words[i]]);
      flipped += popcount(masks[i]);
    }
    this.addedCount = added;
    this.removedCount = flipped - added;
  }
}
