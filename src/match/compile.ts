import type { Catalog } from '../indexes/catalog.js';
import { type Plan, predicateOf, readResolved, windowOf } from '../query/plan.js';
import type { Term } from '../query/term.js';
import type { Field } from '../schema/field.js';
import type { Scalar } from '../schema/values.js';
import { has, type Slots } from '../sets/bits.js';
import { keepAmong } from '../sets/kernels.js';
import { mapSlots, Projection } from '../storage/projection.js';
import { ChoiceMatcher } from './choice-matcher.js';
import { tagsMatcher, wordMatcher } from './label-matcher.js';
import { matchAll, matchAny, matchNone } from './logic.js';
import { type Engine, type Matcher, matcherOf } from './matcher.js';
import { rangeMatcher } from './range-matcher.js';
import { findInOrder } from './find.js';

export const EVERYTHING: Matcher = { test: () => true, narrow() {} };

/** Rows that have one of the cells. The set must not change while the matcher is in use. */
export function choiceMatcher(catalog: Catalog, field: Field, cells: ReadonlySet<Scalar | null>): Matcher {
  if (field.family === 'tags') return tagsMatcher(catalog, field, cells);
  if (field.family !== 'json') return new ChoiceMatcher(catalog, field, cells);
  return matcherOf((slot) => catalog.store.column(field).cell(slot) === null);
}

/** Takes a term that has no inputs and nothing that is off. */
export function compile(catalog: Catalog, term: Term): Matcher {
  const { store } = catalog;
  switch (term.op) {
    case 'range':
      return rangeMatcher(catalog, store.fields.get(term.column), term);
    case 'in':
      return choiceMatcher(catalog, store.fields.get(term.column), new Set(term.values));
    case 'word':
      return wordMatcher(catalog, store.fields.get(term.column), term);
    case 'text':
      return compile(catalog, term.means);
    case 'search': {
      const found = catalog.custom(term.index).search(term.value);
      return {
        test: (slot) => has(found, slot),
        narrow: (bits, from, to) => keepAmong(bits, found, 0, from, to),
      };
    }
    case 'filter': {
      const { row } = Projection.of(store);
      const { test } = term;
      return matcherOf((slot) => Boolean(test(row(slot))), true);
    }
    case 'related': {
      const target = (term.target.backend as Engine).catalog.store;
      const keys = mapSlots(slotsOfPlan(term.target), (slot) => target.keyCell(slot));
      return choiceMatcher(catalog, store.fields.get(term.column), new Set(keys));
    }
    case 'and':
    case 'or':
      return (term.op === 'and' ? matchAll : matchAny)(term.of.map((operand) => compile(catalog, operand)));
    case 'not':
      return matchNone(compile(catalog, term.of[0]));
    default:
      return EVERYTHING;
  }
}

export function compilePlan(plan: Plan): Matcher {
  return compile((plan.backend as Engine).catalog, predicateOf(plan));
}

/** The slots of a resolved plan's window, in order; at most `most` of them. */
export function slotsOfPlan(plan: Plan, most: number = Infinity): Slots {
  const { order, offset, limit } = windowOf(plan, readResolved);
  const slots = findInOrder(
    (plan.backend as Engine).catalog,
    compilePlan(plan),
    order,
    offset + Math.min(limit, most),
  );
  return offset > 0 ? slots.subarray(offset) : slots;
}
