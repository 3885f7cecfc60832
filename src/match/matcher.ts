import type { Amortised } from '../indexes/amortised.js';
import type { Catalog } from '../indexes/catalog.js';
import type { SortedIndex } from '../indexes/sorted-index.js';
import type { Spans } from '../indexes/spans.js';
import type { Backend } from '../query/backend.js';
import type { Field } from '../schema/field.js';
import { type Bits, keepWhere, type Slots } from '../sets/bits.js';

/** A back end whose rows are in this process. */
export interface Engine extends Backend {
  readonly catalog: Catalog;
}

/** A predicate that is some spans of one column's sorted index. */
export interface Spanned {
  readonly field: Field;
  readonly sorted: Amortised<SortedIndex>;
  spans(index: SortedIndex): Spans;
}

/** A constant predicate, bound to a store. It does not look at whether a slot is live. */
export interface Matcher {
  test(slot: number): boolean;
  /** Clears the bits, in words `[from, to)`, of the slots that do not match. It tests no slot whose bit is clear. */
  narrow(bits: Bits, from: number, to: number): void;
  /** Ascending slots that include every live match, if an index has no more than about `most` of them. */
  candidates?(most: number): Slots | undefined;
  readonly spanned?: Spanned;
  /** Whether it calls a user's function, and so must wait for the predicates before it. */
  readonly isFilter?: boolean;
}

export function matcherOf(test: (slot: number) => boolean, isFilter = false): Matcher {
  return { test, narrow: (bits, from, to) => keepWhere(bits, from, to, test), isFilter };
}
