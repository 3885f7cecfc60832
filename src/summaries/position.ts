import type { Plan } from '../query/plan.js';
import { windowOf } from '../query/plan.js';
import type { Param } from '../reactive/param.js';
import type { Scalar } from '../schema/values.js';
import { Ordering } from '../storage/ordering.js';
import { computed } from './grouping.js';
import type { Scope, View } from './scope.js';
import type { Tally } from './tally.js';

const [BEFORE, ITSELF] = [0, 1];

/** A row's position is the count of rows before it, which a tally keeps like any other count. */
export function positionView(scope: Scope, plan: Plan, key: Param<Scalar | null>): View {
  const { catalog } = scope;
  let state: { slot: number; ordering: Ordering; tally: Tally } | undefined;
  return () => {
    const cell = scope.read(key);
    const slot = cell === null ? -1 : catalog.slotOfKey(cell);
    if (slot < 0) {
      state = undefined;
      return -1;
    }
    const ordering = new Ordering(catalog.store, windowOf(plan, scope.read).order);
    // An update that leaves the row where it was changes no other row's side.
    if (!state?.ordering.sameAs(ordering) || ordering.compare(slot, state.slot) !== 0) {
      const sideOf = (other: number): number => Math.sign(ordering.compare(other, slot)) + 1;
      state = { slot, ordering, tally: scope.tally({ size: 3, assign: (slots) => computed(slots, sideOf) }) };
    }
    const { tally } = state;
    tally.refresh();
    return tally.counts[ITSELF] > 0 ? tally.counts[BEFORE] : -1;
  };
}
