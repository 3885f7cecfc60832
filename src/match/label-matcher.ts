import type { Amortised } from '../indexes/amortised.js';
import type { Catalog } from '../indexes/catalog.js';
import type { Labels, Postings } from '../indexes/postings.js';
import { lengthOf, type Spans } from '../indexes/spans.js';
import type { WordTerm } from '../query/term.js';
import type { Field } from '../schema/field.js';
import type { Scalar } from '../schema/values.js';
import { type Bits, keepWhere, type Slots } from '../sets/bits.js';
import { keepAmong } from '../sets/kernels.js';
import type { Store } from '../storage/store.js';
import { type Matcher, matcherOf } from './matcher.js';
import { withTail } from './scalar-matcher.js';

/** Rows with a tag or word that is wanted. It uses the column's postings as far as they reach. */
class LabelMatcher implements Matcher {
  private readonly store: Store;
  private readonly labels: Labels;
  private readonly postings: Amortised<Postings>;
  private readonly isWanted: (label: Scalar | null) => boolean;
  private readonly spansIn: (postings: Postings) => Spans;

  constructor(
    catalog: Catalog,
    field: Field,
    isWanted: LabelMatcher['isWanted'],
    spansIn: LabelMatcher['spansIn'],
  ) {
    this.store = catalog.store;
    ({ labels: this.labels, postings: this.postings } = catalog.labels(field));
    this.isWanted = isWanted;
    this.spansIn = spansIn;
  }

  test(slot: number): boolean {
    return this.labels.lists.some(this.labels.listOf(slot), this.isWanted);
  }

  narrow(bits: Bits, from: number, to: number): void {
    const postings = from === 0 && to === this.store.wordCount ? this.postings.forRead() : undefined;
    if (postings) {
      from = postings.covered >> 5;
      keepAmong(bits, postings.bitsOf(this.spansIn(postings)), 0, 0, from);
    }
    keepWhere(bits, from, to, (slot) => this.test(slot));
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
  return new LabelMatcher(
    catalog,
    field,
    (tag) => tags.has(tag),
    (postings) => postings.spansOf(tags),
  );
}

export function wordMatcher(catalog: Catalog, field: Field, { word, prefix, inside }: WordTerm): Matcher {
  if (inside) {
    const { labels } = catalog.labels(field);
    return matcherOf((slot) =>
      labels.lists.some(labels.listOf(slot), (label) => (label as string).includes(word)),
    );
  }
  return new LabelMatcher(
    catalog,
    field,
    prefix ? (label) => (label as string).startsWith(word) : (label) => label === word,
    (postings) => (prefix ? postings.spansOfPrefix(word) : postings.spansOf([word])),
  );
}
