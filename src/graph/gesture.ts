import type { SortedIndex } from '../indexes/sorted-index.js';
import { lengthOf, type Spans, symmetricDifference } from '../indexes/spans.js';
import { EVERYTHING } from '../match/compile.js';
import type { Matcher } from '../match/matcher.js';
import { type Bits, copyWords, has, type Slots, slotsOf } from '../sets/bits.js';
import { borrow, giveBack } from '../sets/pool.js';
import { chunk, CHUNK, type ChunkVisitor } from '../sets/slot-set.js';
import type { Store } from '../storage/store.js';

/**
 * A run of steps in which one control of an intersection moves and nothing else does. The result is then some
 * spans of that control's index within a fixed `rest`, which outputs can read without running the graph.
 */
export class Gesture {
  readonly store: Store;
  readonly index: SortedIndex;
  matcher: Matcher = EVERYTHING;
  spans: Spans = [];
  /** How many rows the latest step passed over. */
  travelled = 0;
  /** The live rows that pass all the other operands. */
  private readonly rest: Bits;

  constructor(store: Store, index: SortedIndex, rest: Bits) {
    this.store = store;
    this.index = index;
    this.rest = rest;
  }

  /** A control that is off has no matcher. */
  moveTo(matcher: Matcher | undefined): void {
    const spans = matcher ? matcher.spanned!.spans(this.index) : [0, this.index.covered];
    this.travelled = this.spans.length > 0 ? lengthOf(symmetricDifference(this.spans, spans)) : 0;
    this.matcher = matcher ?? EVERYTHING;
    this.spans = spans;
  }

  has(slot: number): boolean {
    return has(this.rest, slot) && this.matcher.test(slot);
  }

  /** Visits the rows of `rest` at positions `[from, to)` of the index. */
  eachBetween(from: number, to: number, visit: ChunkVisitor): void {
    const { rest } = this;
    const { order } = this.index;
    for (; from < to; from += CHUNK) {
      let filled = 0;
      for (let position = from, end = Math.min(to, from + CHUNK); position < end; position++) {
        const slot = order[position];
        chunk[filled] = slot;
        filled += (rest[slot >> 5] >>> slot) & 1;
      }
      if (filled > 0) visit(chunk.subarray(0, filled));
    }
  }

  /** The result's rows that the index does not cover. */
  tail(): Slots {
    const [from, to] = [this.index.covered >> 5, this.store.wordCount];
    const bits = borrow(to);
    copyWords(bits, this.rest, from, to);
    this.matcher.narrow(bits, from, to);
    const slots = slotsOf(bits, from, to);
    giveBack(bits);
    return slots;
  }
}
