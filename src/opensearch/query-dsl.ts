import { BOUNDS, type RangeTerm, type Term } from '../query/term.js';
import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import { missingTermOf, pathOf, termOf, wordsPathOf } from './documents.js';
import { toKeyword } from './keywords.js';

/* Terms as OpenSearch queries. Only term-level queries are used, so a user's text is never read as syntax. */

export type Dsl = object;

/** The default of `index.max_terms_count`. */
const MOST_TERMS = 65_536;

const NOTHING: Dsl = { match_none: {} };

export function every(...queries: Dsl[]): Dsl {
  return queries.length === 1 ? queries[0] : { bool: { filter: queries } };
}

export function some(queries: Dsl[]): Dsl {
  if (queries.length <= 1) return queries[0] ?? NOTHING;
  return { bool: { should: queries, minimum_should_match: 1 } };
}

export function none(query: Dsl): Dsl {
  return { bool: { must_not: query } };
}

export function chunksOf<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}

export function present(field: Field): Dsl {
  return { exists: { field: pathOf(field) } };
}

/** No infinite number is ever stored, and JSON could not name one. */
function isInfinite(field: Field, cell: Scalar): boolean {
  return field.isNumeric && !Number.isFinite(cell);
}

export function anyOf(field: Field, cells: readonly (Scalar | null)[]): Dsl {
  const path = pathOf(field);
  const terms = cells.flatMap((cell) =>
    cell === null || isInfinite(field, cell) ? [] : termOf(field, cell),
  );
  const queries: Dsl[] = chunksOf(terms, MOST_TERMS).map((chunk) => ({ terms: { [path]: chunk } }));
  const missing = missingTermOf(field);
  if (cells.includes(null)) queries.push(missing ? { term: { [path]: missing } } : none(present(field)));
  return some(queries);
}

export function refuseCollated(field: Field): void {
  if (!field.column.options.collate) return;
  fail(
    'UNSUPPORTED',
    `OpenSearch cannot order or compare ${show(field.name)} by its collate option. Use a derived column of sort keys.`,
  );
}

function within(field: Field, term: RangeTerm): Dsl {
  refuseCollated(field);
  const bounds: Record<string, Scalar> = {};
  for (const bound of BOUNDS) {
    const cell = term[bound];
    if (cell === undefined) continue;
    if (!isInfinite(field, cell)) bounds[bound] = termOf(field, cell);
    else if (bound.startsWith('g') === (cell === Infinity)) return NOTHING;
  }
  const range = (kept: Record<string, Scalar>): Dsl => ({ range: { [pathOf(field)]: kept } });
  // A range query takes one bound for each end.
  const hasTwoForAnEnd = ('gt' in bounds && 'gte' in bounds) || ('lt' in bounds && 'lte' in bounds);
  if (hasTwoForAnEnd)
    return every(...Object.entries(bounds).map(([bound, value]) => range({ [bound]: value })));
  return Object.keys(bounds).length > 0 ? range(bounds) : present(field);
}

/** Takes a term that has no inputs, no `related` and nothing that is off. */
export function dslOf(fields: Fields, term: Term): Dsl {
  switch (term.op) {
    case 'all':
      return { match_all: {} };
    case 'range':
      return within(fields.get(term.column), term);
    case 'in':
      return anyOf(fields.get(term.column), term.values);
    case 'word':
      // Such a word is all Chinese or Japanese, and so holds no wildcard syntax.
      if (term.inside)
        return { wildcard: { [wordsPathOf(fields.get(term.column))]: `*${toKeyword(term.word)}*` } };
      return {
        [term.prefix ? 'prefix' : 'term']: { [wordsPathOf(fields.get(term.column))]: toKeyword(term.word) },
      };
    case 'text':
      return dslOf(fields, term.means);
    case 'and':
      return every(...term.of.map((operand) => dslOf(fields, operand)));
    case 'or':
      return some(term.of.map((operand) => dslOf(fields, operand)));
    case 'not':
      return none(dslOf(fields, term.of[0]));
    default:
      return fail('UNSUPPORTED', `A ${term.op} predicate cannot run on OpenSearch.`);
  }
}
