import type { Amortised } from '../indexes/amortised.js';
import type { Catalog } from '../indexes/catalog.js';
import type { SortedIndex } from '../indexes/sorted-index.js';
import { lengthOf, type Spans } from '../indexes/spans.js';
import type { Field } from '../schema/field.js';
import { concatSlots } from '../sets/arrays.js';
import type { Bits, Slots } from '../sets/bits.js';
import { keepAmong } from '../sets/kernels.js';
import { borrow, giveBack, newInts } from '../sets/pool.js';
import type { Store } from '../storage/store.js';
import type { Matcher, Spanned } from './matcher.js';

/** A predicate on one number or code per row. It uses the column's sorted index as far as that reaches. */
export abstract class ScalarMatcher implements Matcher, Spanned {
  readonly field: Field;
  readonly sorted: Amortised<SortedIndex>;
  protected readonly store: Store;
  private asked = false;
  private located: { index: SortedIndex; spans: Spans } | undefined = undefined;

  constructor(catalog: Catalog, field: Field) {
    this.field = field;
    this.sorted = catalog.sorted(field);
    this.store = catalog.store;
  }

  get spanned(): Spanned {
    return this;
  }

  abstract test(slot: number): boolean;
  protected abstract locate(index: SortedIndex): Spans;
  protected abstract scan(bits: Bits, from: number, to: number): void;

  spans(index: SortedIndex): Spans {
    if (this.located?.index !== index) this.located = { index, spans: this.locate(index) };
    return this.located.spans;
  }

  narrow(bits: Bits, from: number, to: number): void {
    const index = from === 0 && to === this.store.wordCount ? this.index() : undefined;
    if (index) {
      from = index.covered >> 5;
      const matches = borrow(from).fill(0, 0, from);
      index.toggle(this.spans(index), matches);
      keepAmong(bits, matches, 0, 0, from);
      giveBack(matches);
    }
    if (from < to) this.scan(bits, from, to);
  }

  candidates(most: number): Slots | undefined {
    const index = this.sorted.current && this.index();
    if (!index) return undefined;
    const spans = this.spans(index);
    if (lengthOf(spans) + this.store.length - index.covered > most) return undefined;
    return withTail(index.slotsIn(spans), index.covered, this.store.length);
  }

  /** Counts as one read towards building the index, however often it is called. */
  private index(): SortedIndex | undefined {
    if (!this.asked) this.sorted.forRead();
    this.asked = true;
    return this.sorted.current;
  }
}

/** The slots of the lists and those in `[covered, length)`, ascending. */
export function withTail(lists: Slots[], covered: number, length: number): Slots {
  const tail = newInts(length - covered);
  for (let i = 0; i < tail.length; i++) tail[i] = covered + i;
  return concatSlots([...lists, tail]).sort();
}
