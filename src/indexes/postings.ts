import type { Scalar } from '../schema/values.js';
import { partitionPoint } from '../sets/arrays.js';
import type { Bits, Slots } from '../sets/bits.js';
import { setAll } from '../sets/kernels.js';
import type { CodeLists } from '../storage/code-lists.js';
import { lengthOf, type Spans, stretchesOf } from './spans.js';

/** The tags or words of each slot. */
export interface Labels {
  readonly lists: CodeLists;
  /** Whether the labels are all strings, and are searched by prefix. */
  readonly areWords: boolean;
  /** Which of `lists` is the slot's. */
  listOf(slot: number): number;
  /** Prepares for a call of `listOf` on every slot. */
  complete?(): void;
}

/** Enough for the words of a search, so that a keystroke fills a bitset only for the word that it changed. */
const REMEMBERED = 12;

/** The slots of each label, laid end to end. Words are in sorted order, so that a prefix is one span. */
export class Postings {
  readonly covered: number;
  private readonly slots: Slots;
  private readonly labels: Labels;
  /** Codes in the order that they are laid out, each code's place there, and where each place starts. */
  private readonly codes: readonly number[];
  private readonly places: Int32Array;
  private readonly starts: Int32Array;
  private readonly recent = new Map<string, Bits>();
  private readonly common = new Map<string, Bits>();

  constructor(labels: Labels, covered: number) {
    labels.complete?.();
    const listOf = new Int32Array(covered);
    for (let slot = 0; slot < covered; slot++) listOf[slot] = labels.listOf(slot);
    const { starts: listStarts, codes: listed, dictionary } = labels.lists;
    const codes = dictionary.values.map((_, code) => code);
    if (labels.areWords) {
      const words = dictionary.values as string[];
      codes.shift();
      codes.sort((a, b) => (words[a] < words[b] ? -1 : 1));
    }
    const places = new Int32Array(dictionary.size);
    codes.forEach((code, place) => (places[code] = place));

    const starts = new Int32Array(codes.length + 1);
    for (let slot = 0; slot < covered; slot++) {
      for (let i = listStarts[listOf[slot]]; i < listStarts[listOf[slot] + 1]; i++)
        starts[places[listed[i]] + 1]++;
    }
    for (let place = 0; place < codes.length; place++) starts[place + 1] += starts[place];
    const slots = new Int32Array(starts[codes.length]);
    const next = starts.slice();
    for (let slot = 0; slot < covered; slot++) {
      for (let i = listStarts[listOf[slot]]; i < listStarts[listOf[slot] + 1]; i++)
        slots[next[places[listed[i]]]++] = slot;
    }

    this.covered = covered;
    this.slots = slots;
    this.labels = labels;
    this.codes = codes;
    this.places = places;
    this.starts = starts;
  }

  /** One span of `slots` per label, in any order. A slot may occur in them more than once. */
  spansOf(labels: Iterable<Scalar | null>): Spans {
    const spans = [];
    for (const label of labels) {
      const code = this.labels.lists.dictionary.find(label);
      if (code >= 0 && code < this.places.length)
        spans.push(this.starts[this.places[code]], this.starts[this.places[code] + 1]);
    }
    return spans;
  }

  spansOfPrefix(prefix: string): Spans {
    const { codes } = this;
    const words = this.labels.lists.dictionary.values as string[];
    const first = partitionPoint(0, codes.length, (place) => words[codes[place]] < prefix);
    const end = partitionPoint(first, codes.length, (place) => words[codes[place]].startsWith(prefix));
    return [this.starts[first], this.starts[end]];
  }

  /** The slots of the spans as a bitset. It is valid until the next call, and must not be changed. */
  bitsOf(spans: Spans): Bits {
    const key = spans.join();
    const words = this.covered >> 5;
    // Few words and prefixes are this common, and their bitsets are a fraction of their postings.
    const isCommon = spans.length === 2 && lengthOf(spans) > 2 * words;
    const kept = isCommon ? this.common : this.recent;
    let bits = kept.get(key);
    kept.delete(key);
    if (!bits) {
      bits = isCommon || kept.size < REMEMBERED ? new Int32Array(words) : this.forgetOldest().fill(0);
      for (const slots of this.slotsIn(spans)) setAll(bits, slots);
    }
    kept.set(key, bits);
    return bits;
  }

  slotsIn(spans: Spans): Slots[] {
    return stretchesOf(this.slots, spans);
  }

  private forgetOldest(): Bits {
    const [[key, bits]] = this.recent;
    this.recent.delete(key);
    return bits;
  }
}
