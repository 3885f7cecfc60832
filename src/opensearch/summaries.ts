import { readResolved } from '../query/plan.js';
import type { SummaryRead } from '../query/reads.js';
import type { Figures } from '../remote/figures.js';
import type { Scalar } from '../schema/values.js';
import { idOf } from './documents.js';
import { facetFigures } from './facet.js';
import { aggregate, groupByFigures, type Scope } from './groups.js';
import { type Extents, histogramFigures } from './histogram.js';
import { EMPTY_BUCKET, Measures } from './measures.js';
import { every } from './query-dsl.js';
import type { Result } from './result.js';
import type { Searcher } from './searcher.js';

async function positionOf(searcher: Searcher, result: Result, key: Scalar | null): Promise<number> {
  if (key === null) return -1;
  const query = await result.windowQuery();
  const itself = every(query, { ids: { values: [idOf(result.fields, key)] } });
  const [hit] = (await searcher.search({ query: itself })).hits.hits;
  if (!hit) return -1;
  // OpenSearch counts a plain range from its index, but a union row by row.
  const counts = await Promise.all(result.waysBefore(hit).map((way) => searcher.count(every(query, way))));
  return counts.reduce((sum, count) => sum + count);
}

/** Answers a resolved read. `extents` holds what histograms have learnt, for as long as the caller trusts it. */
export async function summarise(
  searcher: Searcher,
  result: Result,
  read: SummaryRead,
  extents: Extents,
): Promise<Figures> {
  if (read.kind === 'indexOf') return [await positionOf(searcher, result, readResolved(read.key))];
  if (!('aggregate' in read || 'aggregates' in read)) {
    const { offset, limit } = result.window;
    const most = read.kind === 'count' ? limit : Math.min(limit, 1);
    const count = Math.min(most, Math.max(0, (await searcher.count(result.query, offset + most)) - offset));
    return [read.kind === 'count' ? count : count > 0];
  }

  const figuresOf = async (scope: Scope): Promise<Figures> => {
    if (read.kind === 'facet') return facetFigures(scope, read);
    if (read.kind === 'groupBy') return groupByFigures(scope, read);
    if (read.kind === 'histogram') return histogramFigures(scope, read, extents);
    const { query, measures } = scope;
    return measures.figuresOf({
      ...EMPTY_BUCKET,
      ...(await aggregate(searcher.search, query, measures.aggs)),
    });
  };
  const { fields } = result;
  const query = await result.windowQuery();
  for (let byScript = false; ; byScript = true) {
    const measures = new Measures(fields, 'aggregate' in read ? [read.aggregate] : read.aggregates, byScript);
    const figures = await figuresOf({ searcher, fields, query, measures });
    if (!measures.isInexact) return figures;
  }
}
