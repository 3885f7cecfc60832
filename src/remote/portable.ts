import type { Plan } from '../query/plan.js';
import { leavesOf, type Term } from '../query/term.js';
import { fail, show } from '../schema/errors.js';
import type { Driver } from './driver.js';

/** The predicates of a plan and of those that it is related to. */
export function predicatesOf(plan: Plan): Term[] {
  return plan.terms
    .flatMap(leavesOf)
    .flatMap((leaf) => (leaf.op === 'related' ? [leaf, ...predicatesOf(leaf.target)] : leaf));
}

/** Refuses the predicates that need this thread's functions or a table out of reach, even if they are off just now. */
export function checkPortable(plan: Plan, driver: Driver): void {
  const { place } = driver;
  for (const term of predicatesOf(plan)) {
    if (term.op === 'filter' || (term.op === 'input' && term.kind === 'filter')) {
      fail(
        'UNSUPPORTED',
        `A filter function cannot run ${place}. Use where, on a derived column if need be.`,
      );
    }
    const index = term.op === 'search' ? term.index : term.op === 'input' ? term.reader : undefined;
    if (index && 'create' in index && 'name' in index) {
      fail(
        'UNSUPPORTED',
        `match() with the custom index ${show(index.name)} cannot run ${place}. Define the index by where, not create.`,
      );
    }
    if (
      term.op === 'related' &&
      term.target.backend !== plan.backend &&
      !driver.reaches?.(term.target.backend)
    ) {
      fail(
        'UNSUPPORTED',
        `related(${show(term.column)}) to that table cannot run ${place}. Pass its keys to category.`,
      );
    }
  }
}
