import { isStream } from '../reactive/source.js';
import { fail } from '../schema/errors.js';
import { except, guardOf, sharedBy } from './factoring.js';
import { isWindowed, type Plan } from './plan.js';
import { ALL, allOf, columnsOf, conjunctsOf, extentOver, group, leavesOf, type Term } from './term.js';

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

/** Each operand's terms. A bare table is on, unlike a chain of off predicates, so it has a term. */
function termsOfOperands(plans: readonly Plan[]): (readonly Term[])[] {
  if (plans.length === 0) fail('INVALID_QUERY', 'Give at least one query to combine.');
  return plans.map((plan) => {
    refuseWindowed(plan);
    if (plan.backend !== plans[0].backend) {
      fail(
        'TABLE_MISMATCH',
        'Queries of two different tables cannot be combined. Link the tables with related().',
      );
    }
    return plan.terms.length > 0 ? plan.terms : [ALL];
  });
}

export function intersect(plans: readonly Plan[]): Plan {
  const terms = new Set<Term>();
  for (const operand of termsOfOperands(plans)) for (const term of operand) terms.add(term);
  return withTerms(plans[0], [...terms]);
}

export function unite(plans: readonly Plan[]): Plan {
  const operands = termsOfOperands(plans);
  const { before, after } = sharedBy(operands);
  const own = operands.map((terms) => except(except(terms, before), after));
  const branches = own.map(allOf);
  if (branches.every((branch) => branch === ALL)) return withTerms(plans[0], operands[0]);
  const alternatives: Term[] = [];
  for (const branch of branches)
    alternatives.push(...(branch.op === 'or' && branch.of.length > 0 ? branch.of : [branch]));
  return withTerms(plans[0], [...before, ...guardOf(before, own), group('or', alternatives), ...after]);
}

export function subtract(plans: readonly Plan[]): Plan {
  const [kept, ...removed] = termsOfOperands(plans);
  return withTerms(plans[0], [
    ...kept,
    ...removed.map((terms) => group('not', [allOf(except(terms, kept))])),
  ]);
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
