import { fail, show } from '../schema/errors.js';
import type { Plan } from './plan.js';
import { leavesOf, type Term } from './term.js';

function refuseOff(terms: readonly Term[]): void {
  for (const leaf of terms.flatMap(leavesOf)) {
    if (leaf.op === 'related') refuseOff(leaf.target.terms);
    else if (leaf.op === 'match') refuseOff([leaf.means]);
    else if (leaf.op === 'off' && !leaf.absent) {
      const which = leaf.columns.length > 0 ? `The predicate on ${show(leaf.columns)}` : 'A predicate';
      fail('PREDICATE_OFF', `${which} is off, so the write would reach rows that it was not meant for.`);
    }
  }
}

/** Refuses an update or delete by a resolved plan that has no predicate, or one that is off. */
export function guardWrite(plan: Plan): void {
  refuseOff(plan.terms);
  if (plan.terms.flatMap(leavesOf).every((leaf) => leaf.op === 'all' || leaf.op === 'off')) {
    fail('PREDICATE_OFF', 'An update or delete needs a predicate. To empty the table, call clear().');
  }
}
