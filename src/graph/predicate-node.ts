import type { Catalog } from '../indexes/catalog.js';
import type { SortedIndex } from '../indexes/sorted-index.js';
import { lengthOf, type Spans } from '../indexes/spans.js';
import type { Matcher } from '../match/matcher.js';
import { copyWords, fillSlots } from '../sets/bits.js';
import { borrow, giveBack } from '../sets/pool.js';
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
  protected retest({ store }: Catalog, matcher: Matcher, first: number, before?: () => void): void {
    const from = first >> 5;
    const to = store.wordCount;
    const bits = borrow(to);
    if (first === store.length - 1) bits[from] = Number(matcher.test(first)) << first;
    else if (first < store.length) {
      fillSlots(bits, first, store.length);
      matcher.narrow(bits, from, to);
    }
    this.run((set) => {
      before?.();
      if (first >= store.length) return;
      bits[from] |= set.bits[from] & ~(-1 << first);
      set.assignWords(bits, from, to, ANY_SHARE);
    });
    giveBack(bits);
    this.tested = store.length;
  }

  /** Toggles the slots of some spans of an index, and tests its tail again. */
  protected toggleSpans(catalog: Catalog, matcher: Matcher, index: SortedIndex, spans: Spans): void {
    const words = index.covered >> 5;
    this.retest(catalog, matcher, index.covered, () => {
      if (lengthOf(spans) < words >> 1) return this.set.toggleSlots(index.slotsIn(spans));
      const bits = borrow(words);
      copyWords(bits, this.set.bits, 0, words);
      index.toggle(spans, bits);
      this.set.assignWords(bits, 0, words, ANY_SHARE);
      giveBack(bits);
    });
  }
}
