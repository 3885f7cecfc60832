import { isStream } from '../reactive/source.js';
import { fail } from '../schema/errors.js';
import { keyOf } from './keys.js';
import { isWindowed, type Plan } from './plan.js';
import {
  ALL,
  allOf,
  columnsOf,
  conjunctsOf,
  extentOver,
  group,
  holdsFilter,
  leavesOf,
  type Term,
} from './term.js';

/* Plans from plans. A combination keeps the order and selected columns of its first operand. */

export function refuseWindowed(plan: Plan): void {
  if (isWindowed(plan)) {
    fail(
      'INVALID_QUERY',
      'A query with offset or limit cannot be narrowed, ordered or combined. Apply them last.',
    );
  }
}

function withTerms(plan: Plan, terms: readonly Term[]): Plan {
  refuseWindowed(plan);
  extentOver(terms);
  const { backend, order, offset, limit, select } = plan;
  return { backend, terms, order, offset, limit, select };
}

export function narrow(plan: Plan, added: readonly Term[]): Plan {
  const terms = plan.terms.slice();
  for (const term of added) for (const conjunct of conjunctsOf(term)) terms.push(conjunct);
  return withTerms(plan, terms);
}

/** Each operand's terms by key. A bare table is on, unlike a chain of off predicates, so it has a term. */
function termsOfOperands(plans: readonly Plan[]): Map<string, Term>[] {
  if (plans.length === 0) fail('INVALID_QUERY', 'Give at least one query to combine.');
  return plans.map((plan) => {
    refuseWindowed(plan);
    if (plan.backend !== plans[0].backend) {
      fail(
        'TABLE_MISMATCH',
        'Queries of two different tables cannot be combined. Link the tables with related().',
      );
    }
    return new Map((plan.terms.length > 0 ? plan.terms : [ALL]).map((term) => [keyOf(term), term]));
  });
}

function remainder(terms: Map<string, Term>, shared: { has(key: string): boolean }): Term {
  return allOf([...terms].filter(([key]) => !shared.has(key)).map(([, term]) => term));
}

export function intersect(plans: readonly Plan[]): Plan {
  const terms = new Map(termsOfOperands(plans).flatMap((operand) => [...operand]));
  return withTerms(plans[0], [...terms.values()]);
}

export function unite(plans: readonly Plan[]): Plan {
  const operands = termsOfOperands(plans);
  const shared = new Map([...operands[0]].filter(([key]) => operands.every((terms) => terms.has(key))));
  // Filters run in the order of their chain, so a shared one goes before the branches' own or after them.
  // One that stands between two of them must stay where it is.
  const chains = operands.map((terms) => [...terms.keys()].filter((key) => holdsFilter(terms.get(key)!)));
  const leadsOwn = (key: string, lists: string[][]): boolean =>
    lists.some(
      (list) => list.includes(key) && list.slice(list.indexOf(key)).some((next) => !shared.has(next)),
    );
  const reversed = chains.map((chain) => [...chain].reverse());
  for (let before = -1; before !== shared.size;) {
    before = shared.size;
    for (const key of chains[0]) if (leadsOwn(key, chains) && leadsOwn(key, reversed)) shared.delete(key);
  }
  const branches = operands.map((terms) => remainder(terms, shared));
  if (branches.every((branch) => branch === ALL)) return withTerms(plans[0], [...operands[0].values()]);
  const alternatives = branches.flatMap((branch) =>
    branch.op === 'or' && branch.of.length > 0 ? branch.of : branch,
  );
  const terms = [group('or', alternatives)];
  const leading: Term[] = [];
  for (const [key, term] of shared)
    (holdsFilter(term) && !leadsOwn(key, chains) ? terms : leading).push(term);
  return withTerms(plans[0], [...leading, ...terms]);
}

export function subtract(plans: readonly Plan[]): Plan {
  const [kept, ...removed] = termsOfOperands(plans);
  const exclusions = removed.map((terms) => group('not', [remainder(terms, kept)]));
  return withTerms(plans[0], [...kept.values(), ...exclusions]);
}

export function complement(plan: Plan): Plan {
  return withTerms(plan, [group('not', [allOf(plan.terms)])]);
}

/** Drops each top-level term whose predicates all concern only these columns or are fed by these inputs. */
export function widen(plan: Plan, columnsOrInputs: readonly unknown[]): Plan {
  const named = new Set(
    columnsOrInputs.map((item) => (isStream(item) ? item : plan.backend.fields.get(item).name)),
  );
  const allPredicates = (term: Term, test: (leaf: Term) => boolean): boolean => {
    const predicates = leavesOf(term).filter((leaf) => leaf !== ALL);
    return predicates.length > 0 && predicates.every(test);
  };
  const isFedByNamed = (term: Term): boolean => {
    if (term.op !== 'related') return term.op === 'input' && named.has(term.param.stream);
    return allPredicates(allOf(term.target.terms), isFedByNamed);
  };
  const isNamed = (leaf: Term): boolean => {
    const columns = columnsOf(leaf);
    return isFedByNamed(leaf) || (columns.length > 0 && columns.every((column) => named.has(column)));
  };
  return withTerms(
    plan,
    plan.terms.filter((term) => !allPredicates(term, isNamed)),
  );
}
