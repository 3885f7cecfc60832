import type { Plan } from '../query/plan.js';
import type { Aggregate, SummaryRead } from '../query/reads.js';
import { Aggregates } from './aggregates.js';
import { facetView } from './facet.js';
import { groupByView } from './group-by.js';
import { ONE_GROUP } from './grouping.js';
import { histogramView } from './histogram.js';
import { positionView } from './position.js';
import { type Scope, UNCHANGED, type View } from './scope.js';

function aggregateView(scope: Scope, aggregate: Aggregate): View {
  const aggregates = new Aggregates(scope.catalog.store, [aggregate]);
  const tally = scope.tally(ONE_GROUP, aggregates.measures);
  return () => (tally.refresh() ? aggregates.readers[0](0, tally.counts[0]) : UNCHANGED);
}

export function summaryView(scope: Scope, plan: Plan, read: SummaryRead): View {
  switch (read.kind) {
    case 'aggregate':
      return aggregateView(scope, read.aggregate);
    case 'facet':
      return facetView(scope, read);
    case 'histogram':
      return histogramView(scope, read);
    case 'groupBy':
      return groupByView(scope, read);
    case 'indexOf':
      return positionView(scope, plan, read.key);
    default: {
      const tally = scope.tally(ONE_GROUP);
      return () => {
        tally.refresh();
        return read.kind === 'count' ? tally.counts[0] : tally.counts[0] > 0;
      };
    }
  }
}
