import type { Catalog } from '../indexes/catalog.js';
import type { SortedIndex } from '../indexes/sorted-index.js';
import { lengthOf, type Spans } from '../indexes/spans.js';
import type { Matcher } from '../match/matcher.js';
import { type Bits, copyWords, fillSlots } from '../sets/bits.js';
import { borrow, giveBack } from '../sets/pool.js';
import type { Store } from '../storage/store.js';
import { Node } from './node.js';

/** Only operators read these nodes, and they have no use for a delta of many words, however few its slots. */
const ANY_SHARE = 0;

/**
 * A node that holds the slots, live or dead, that pass a test. As slots never change, a write only has it test the
 * new ones, and a delete does not concern it.
 */
export abstract class PredicateNode extends Node {
  /** The slots below this have been tested. */
  protected tested = 0;

  /** Tests the slots from `first` on, leaving those before it as they are. */
  protected retest({ store }: Catalog, matcher: Matcher, first: number): void {
    const matches = matchesFrom(store, matcher, first);
    this.begin();
    this.finish(store, matches, first);
  }

  /** Toggles the slots of some spans of an index, and tests its tail again. `result` is the spans that this leads to. */
  protected toggleSpans(
    { store }: Catalog,
    matcher: Matcher,
    index: SortedIndex,
    spans: Spans,
    result?: Spans,
  ): void {
    const matches = matchesFrom(store, matcher, index.covered);
    const words = index.covered >> 5;
    const set = this.begin();
    if (lengthOf(spans) < words >> 1) set.toggleSlots(index.slotsIn(spans));
    else {
      const bits = borrow(words);
      const isAfresh = result && index.priceOf(result) < index.priceOf(spans);
      if (isAfresh) bits.fill(0, 0, words);
      else copyWords(bits, set.bits, 0, words);
      index.toggle(isAfresh ? result : spans, bits);
      set.assignWords(bits, 0, words, ANY_SHARE);
      giveBack(bits);
    }
    this.finish(store, matches, index.covered);
  }

  /** Ends a delta with the `matches` from slot `first` on. */
  private finish(store: Store, matches: Bits, first: number): void {
    const { set } = this;
    if (first < store.length) {
      matches[first >> 5] |= set.bits[first >> 5] & ~(-1 << first);
      set.assignWords(matches, first >> 5, store.wordCount, ANY_SHARE);
    }
    giveBack(matches);
    this.tested = store.length;
    this.end();
  }
}

/** The matches from slot `first` on, in a borrowed bitset whose earlier words hold anything. */
function matchesFrom(store: Store, matcher: Matcher, first: number): Bits {
  const bits = borrow(store.wordCount);
  if (first === store.length - 1) bits[first >> 5] = Number(matcher.test(first)) << first;
  else if (first < store.length) {
    fillSlots(bits, first, store.length);
    matcher.narrow(bits, first >> 5, store.wordCount);
  }
  return bits;
}
