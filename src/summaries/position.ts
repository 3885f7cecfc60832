import type { Plan } from '../query/plan.js';
import { windowOf } from '../query/plan.js';
import type { Param } from '../reactive/param.js';
import type { Scalar } from '../schema/values.js';
import { Ordering } from '../storage/ordering.js';
import { computed, type Grouping, groupsFor } from './grouping.js';
import { chunkValues } from './measure.js';
import type { Scope, View } from './scope.js';
import type { Tally } from './tally.js';

const [BEFORE, ITSELF] = [0, 1];

/** Groups rows by whether they come before a row, are it, or come after. A leading number mostly decides. */
function sidesOf(pivot: number, { keys: [lead], compare }: Ordering): Grouping {
  const sideOf = (slot: number): number => Math.sign(compare(slot, pivot)) + 1;
  return {
    size: 3,
    assign(slots) {
      if (!lead?.field.isNumeric) return computed(slots, sideOf);
      const groups = groupsFor(slots);
      const own = lead.sign * lead.column.vector.get(pivot);
      lead.column.vector.gather(slots, chunkValues, lead.sign);
      for (let i = 0; i < slots.length; i++) {
        const side = +(chunkValues[i] > own) - +(chunkValues[i] < own);
        groups[i] = side === 0 ? sideOf(slots[i]) : side + 1;
      }
      return { slots, groups };
    },
  };
}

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
      state = { slot, ordering, tally: scope.tally(sidesOf(slot, ordering)) };
    }
    const { tally } = state;
    tally.refresh();
    return tally.counts[ITSELF] > 0 ? tally.counts[BEFORE] : -1;
  };
}
