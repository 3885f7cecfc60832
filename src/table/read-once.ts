import type { Catalog } from '../indexes/catalog.js';
import { compilePlan, slotsOfPlan } from '../match/compile.js';
import { findInOrder, iterateMatches, withMatches } from '../match/find.js';
import { isWindowed, type Plan, resolve } from '../query/plan.js';
import type { Read, SummaryRead } from '../query/reads.js';
import { type ParamReader, withCurrentValues } from '../reactive/param.js';
import { SetOfBits, setOfSlots, type SlotSet } from '../sets/slot-set.js';
import { Projection } from '../storage/projection.js';
import type { Grouping } from '../summaries/grouping.js';
import type { Measure } from '../summaries/measure.js';
import { summaryView } from '../summaries/summary-view.js';
import type { Tally } from '../summaries/tally.js';
import { Totals } from '../summaries/totals.js';

function tallyOf(set: SlotSet, grouping: Grouping, measures?: readonly Measure[]): Tally {
  const totals = new Totals(grouping, measures);
  const tally = {
    counts: totals.counts,
    refresh() {
      totals.recount(set);
      tally.counts = totals.counts;
      return true;
    },
  };
  return tally;
}

function summarise(catalog: Catalog, plan: Plan, read: SummaryRead, readParam: ParamReader): unknown {
  const { store } = catalog;
  const use = (result: SlotSet): unknown => {
    if (read.kind === 'count') return result.size;
    return summaryView(
      {
        catalog,
        isLive: false,
        read: readParam,
        tally: (grouping, measures) => tallyOf(result, grouping, measures),
        tallyTable: (grouping, measures) =>
          tallyOf(new SetOfBits(store.live, store.wordCount, store.size), grouping, measures),
      },
      plan,
      read,
    )();
  };
  if (isWindowed(plan)) return use(setOfSlots(slotsOfPlan(plan)));
  if (plan.terms.length === 0) return use(new SetOfBits(store.live, store.wordCount, store.size));
  return withMatches(store, compilePlan(plan), use);
}

/** Answers a read from the store as it is now, without the graph. */
export function readOnce(catalog: Catalog, query: Plan, read: Read): unknown {
  return withCurrentValues((readParam) => {
    const plan = resolve(query, readParam);
    const projection = (): Projection => Projection.of(catalog.store, plan.select);
    switch (read.kind) {
      case 'rows':
        return projection().rows(slotsOfPlan(plan));
      case 'first':
        return projection().rows(slotsOfPlan(plan, 1))[0];
      case 'exists':
        return (
          (isWindowed(plan) ? slotsOfPlan(plan, 1) : findInOrder(catalog, compilePlan(plan), [], 1)).length >
          0
        );
      case 'iterate':
      case 'changes': {
        const isPlain = !isWindowed(plan) && plan.order.length === 0;
        return projection().lazyRows(
          isPlain ? iterateMatches(catalog.store, compilePlan(plan)) : slotsOfPlan(plan),
        );
      }
      default:
        return summarise(catalog, plan, read, readParam);
    }
  });
}
