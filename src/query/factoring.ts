import { keyOf } from './keys.js';
import { ALL, allOf, group, holdsFilter, isFilter, leavesOf, off, type Term } from './term.js';

/* Finds the predicates that the operands of a set operator share. */

function isSame(a: Term, b: Term): boolean {
  if (a === b) return true;
  // Keys take long to make, and most pairs of terms plainly differ.
  return (
    a.op === b.op &&
    (a as { column?: string }).column === (b as { column?: string }).column &&
    keyOf(a) === keyOf(b)
  );
}

function holds(terms: readonly Term[], term: Term): boolean {
  return terms.some((other) => isSame(term, other));
}

export function except(terms: readonly Term[], others: readonly Term[]): Term[] {
  return terms.filter((term) => !holds(others, term));
}

/** The terms that move out of a union, by whether they go `before` what is left of it or `after`. */
export function sharedBy(operands: readonly (readonly Term[])[]): { before: Term[]; after: Term[] } {
  let shared = operands[0].filter((term) => operands.every((terms) => holds(terms, term)));
  if (!shared.some(holdsFilter)) return { before: shared, after: [] };

  // Filters run in the order of their chain, so a shared one goes before the branches' own or after them.
  // One that stands between two of them must stay where it is.
  const chains = operands.map((terms) => terms.filter(holdsFilter));
  const reversed = chains.map((chain) => [...chain].reverse());
  const leadsOwn = (term: Term, lists: Term[][]): boolean =>
    holdsFilter(term) &&
    lists.some(
      (list) => except(list.slice(list.findIndex((other) => isSame(term, other))), shared).length > 0,
    );
  for (let count = -1; count !== shared.length;) {
    count = shared.length;
    shared = shared.filter((term) => !(leadsOwn(term, chains) && leadsOwn(term, reversed)));
  }
  const after = shared.filter((term) => holdsFilter(term) && !leadsOwn(term, chains));
  return { before: except(shared, after), after };
}

/** Every row while the predicate is on, and off with it. It calls no filter function. */
function whileOn(leaf: Term): Term {
  if (!isFilter(leaf)) return group('or', [leaf, group('not', [leaf])]);
  if (leaf.op !== 'input') return ALL;
  const parse = (emitted: unknown): Term => (leaf.param.parse(emitted).op === 'off' ? off([]) : ALL);
  return { ...leaf, kind: 'match', reader: whileOn, param: { ...leaf.param, parse } };
}

/**
 * A filter that moves before a union must still see only rows that pass the other predicates of one of its chains.
 * This is the union with its own filters passing every row, so it changes no result.
 */
export function guardOf(before: readonly Term[], branches: readonly (readonly Term[])[]): Term[] {
  if (!before.some(holdsFilter) || branches.some((terms) => terms.every(holdsFilter))) return [];
  const relaxed = (term: Term): Term => (holdsFilter(term) ? group('or', leavesOf(term).map(whileOn)) : term);
  return [
    group(
      'or',
      branches.map((terms) => allOf(terms.map(relaxed))),
    ),
  ];
}
