import type { SortedIndex } from '../indexes/sorted-index.js';
import type { Spans } from '../indexes/spans.js';
import { EVERYTHING } from '../match/compile.js';
import type { Matcher } from '../match/matcher.js';
import { type Bits, copyWords, NO_SLOTS, type Slots, slotsOf } from '../sets/bits.js';
import { intersectAll, keepMembers } from '../sets/kernels.js';
import { borrow, giveBack } from '../sets/pool.js';
import { chunk, CHUNK, type ChunkVisitor } from '../sets/slot-set.js';
import type { Store } from '../storage/store.js';
import type { Node } from './node.js';

/**
 * A run of steps in which one control of an intersection moves and nothing else does. The result is then some
 * spans of that control's index within a fixed `rest`, which outputs can read without running the graph.
 */
export class Gesture {
  readonly store: Store;
  readonly index: SortedIndex;
  matcher: Matcher = EVERYTHING;
  spans: Spans = [];
  moves = 0;
  readonly isRestEverything: boolean;
  private readonly otherSets: readonly Bits[];
  private restBits: Bits | undefined = undefined;

  constructor(store: Store, index: SortedIndex, others: readonly Node[]) {
    this.store = store;
    this.index = index;
    for (const other of others) other.pull();
    this.otherSets = others.filter((other) => !other.isOff).map((other) => other.set.bits);
    this.isRestEverything = this.otherSets.length === 0 && store.size === store.length;
  }

  /** The live rows that pass all the other operands. */
  get rest(): Bits {
    if (this.restBits) return this.restBits;
    const { store, otherSets } = this;
    if (otherSets.length === 0) return (this.restBits = store.live);
    intersectAll(
      (this.restBits = new Int32Array(store.wordCount)),
      store.withLive(otherSets),
      store.wordCount,
    );
    return this.restBits;
  }

  /** A control that is off has no matcher. */
  moveTo(matcher: Matcher | undefined, spans: Spans): void {
    this.matcher = matcher ?? EVERYTHING;
    this.spans = spans;
    this.moves++;
  }

  /** Visits the rows of `rest` at positions `[from, to)` of the index. */
  eachBetween(from: number, to: number, visit: ChunkVisitor): void {
    for (; from < to; from += CHUNK) {
      const slots = this.index.order.subarray(from, Math.min(to, from + CHUNK));
      visit(this.isRestEverything ? slots : chunk.subarray(0, keepMembers(slots, this.rest, chunk)));
    }
  }

  /** The rows that the index does not cover and that are in the result under `matcher`. */
  tail(matcher: Matcher): Slots {
    if (this.index.covered === this.store.length) return NO_SLOTS;
    const [from, to] = [this.index.covered >> 5, this.store.wordCount];
    const bits = borrow(to);
    copyWords(bits, this.rest, from, to);
    matcher.narrow(bits, from, to);
    const slots = slotsOf(bits, from, to);
    giveBack(bits);
    return slots;
  }
}
