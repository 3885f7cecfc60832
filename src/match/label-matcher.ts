import type { Amortised } from '../indexes/amortised.js';
import type { Catalog } from '../indexes/catalog.js';
import type { Postings } from '../indexes/postings.js';
import { lengthOf, type Spans } from '../indexes/spans.js';
import type { Words } from '../indexes/words.js';
import type { WordTerm } from '../query/term.js';
import type { Field } from '../schema/field.js';
import type { Scalar } from '../schema/values.js';
import { type Bits, countBits, keepWhere, type Slots } from '../sets/bits.js';
import { keepAmong } from '../sets/kernels.js';
import type { Store } from '../storage/store.js';
import { type Matcher, matcherOf } from './matcher.js';
import { withTail } from './scalar-matcher.js';

/** Rows with a tag or word that is wanted. It uses the column's postings as far as they reach. */
class LabelMatcher implements Matcher {
  readonly test: Matcher['test'];
  private readonly store: Store;
  private readonly postings: Amortised<Postings>;
  private readonly spansIn: (postings: Postings) => Spans;

  constructor(catalog: Catalog, field: Field, test: Matcher['test'], spansIn: LabelMatcher['spansIn']) {
    this.test = test;
    this.store = catalog.store;
    this.postings = catalog.labels(field).postings;
    this.spansIn = spansIn;
  }

  narrow(bits: Bits, from: number, to: number): void {
    // The later words of a search test only the rows that the earlier ones left.
    const rows = this.postings.current ? undefined : countBits(bits, from, to);
    const postings = from === 0 && to === this.store.wordCount ? this.postings.forRead(rows) : undefined;
    if (postings) {
      from = postings.covered >> 5;
      keepAmong(bits, postings.bitsOf(this.spansIn(postings)), 0, 0, from);
    }
    keepWhere(bits, from, to, this.test);
  }

  candidates(most: number): Slots | undefined {
    const postings = this.postings.current && this.postings.forRead();
    if (!postings) return undefined;
    const spans = this.spansIn(postings);
    if (lengthOf(spans) + this.store.length - postings.covered > most) return undefined;
    return withTail(postings.slotsIn(spans), postings.covered, this.store.length).filter(
      (slot, i, all) => i === 0 || slot !== all[i - 1],
    );
  }
}

export function tagsMatcher(catalog: Catalog, field: Field, tags: ReadonlySet<Scalar | null>): Matcher {
  const { lists } = catalog.labels(field).labels;
  const isWanted = (tag: Scalar | null): boolean => tags.has(tag);
  return new LabelMatcher(
    catalog,
    field,
    (slot) => lists.some(slot, isWanted),
    (postings) => postings.spansOf(tags),
  );
}

export function wordMatcher(catalog: Catalog, field: Field, { word, prefix, inside }: WordTerm): Matcher {
  const words = catalog.labels(field).labels as Words;
  const isWanted = (term: string): boolean =>
    inside ? term.includes(word) : prefix ? term.startsWith(word) : term === word;
  const test = (slot: number): boolean => words.has(slot, word, isWanted);
  if (inside) return matcherOf(test);
  return new LabelMatcher(catalog, field, test, (postings) =>
    prefix ? postings.spansOfPrefix(word) : postings.spansOf([word]),
  );
}
