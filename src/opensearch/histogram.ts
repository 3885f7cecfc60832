import type { BinRule } from '../query/bins.js';
import { readResolved } from '../query/plan.js';
import type { HistogramRead } from '../query/reads.js';
import type { Figures } from '../remote/figures.js';
import type { Field } from '../schema/field.js';
import { edgesOver, scaleOf } from '../summaries/edges.js';
import { pathOf } from './documents.js';
import { aggregate, type Scope } from './groups.js';
import { type Bucket, EMPTY_BUCKET } from './measures.js';
import { present } from './query-dsl.js';

/** Each column's least and greatest value in the whole index, where that has been asked; none if it has none. */
export type Extents = Map<Field, readonly number[]>;

/** A bucket for each bin, or `undefined` if some row lies beyond them all. */
type Filled = Bucket[] | undefined;

/** The least double above a finite one, which turns a closed end into an open one. */
function justAbove(value: number): number {
  const doubles = Float64Array.of(value + 0);
  new BigInt64Array(doubles.buffer)[0] += value < 0 ? -1n : 1n;
  return doubles[0];
}

/** A sorted search can skip most rows by the index, where `min` and `max` read them all. */
async function extentOf({ searcher }: Scope, field: Field): Promise<number[]> {
  const path = pathOf(field);
  const ends = ['asc', 'desc'].map((order) =>
    searcher.search({
      size: 1,
      track_total_hits: false,
      query: present(field),
      sort: { [path]: order },
      _source: path,
    }),
  );
  const hits = (await Promise.all(ends)).flatMap((found) => found.hits.hits);
  return hits.length < 2 ? [] : hits.map(({ _source: source }) => source[path] as number);
}

/** OpenSearch divides to find a bin, which agrees with the edges only for a whole step. */
async function byStep(
  { searcher, query, measures }: Scope,
  field: string,
  edges: readonly number[],
  interval: number,
): Promise<Filled> {
  const { bins } = await aggregate(searcher.search, query, {
    bins: { histogram: { field, interval, min_doc_count: 1 }, aggs: measures.aggs },
  });
  const buckets = new Map((bins.buckets as Bucket[]).map((bucket) => [bucket.key as number, bucket]));
  const filled = edges.slice(0, -1).map((edge) => buckets.get(edge) ?? EMPTY_BUCKET);
  return filled.filter((bucket) => bucket !== EMPTY_BUCKET).length === buckets.size ? filled : undefined;
}

/** With a `domain`, the last bin is closed and values outside are left out. */
async function byEdges(
  { searcher, query, measures }: Scope,
  field: string,
  edges: readonly number[],
  domain: readonly number[] | undefined,
): Promise<Filled> {
  const cuts = domain
    ? [domain[0], ...edges.slice(1, -1), justAbove(domain.at(-1)!)]
    : [-Infinity, ...edges, Infinity];
  // JSON writes what is not finite as null, which leaves that end open.
  const ranges = cuts.slice(1).map((to, i) => ({ key: String(i), from: cuts[i], to }));
  const { bins } = await aggregate(searcher.search, query, {
    bins: { range: { field, ranges, keyed: true }, aggs: measures.aggs },
  });
  const buckets = ranges.map(({ key }) => bins.buckets[key] as Bucket);
  if (domain) return buckets;
  return buckets[0].doc_count + buckets.at(-1)!.doc_count === 0 ? buckets.slice(1, -1) : undefined;
}

function edgesOf(field: Field, rule: BinRule, extent: readonly number[]): readonly number[] {
  if (rule.edges || extent.length === 0) return extent;
  const [min, max] = extent;
  return edgesOver(field, scaleOf(field, rule, min, max), min, max, rule.domain !== undefined);
}

/** The whole number whose multiples the edges are, one after another, if there is one. */
function wholeStepOf(edges: readonly number[]): number | undefined {
  const step = edges[1] - edges[0];
  const isNext = (edge: number, i: number): boolean =>
    Number.isSafeInteger(edge) && edge === edges[0] + i * step;
  return edges[0] % step === 0 && edges.every(isNext) ? step : undefined;
}

export async function histogramFigures(
  scope: Scope,
  read: HistogramRead,
  extents: Extents,
): Promise<Figures> {
  const field = scope.fields.get(read.column);
  const path = pathOf(field);
  const rule = readResolved(read.bins);
  const domain = rule.edges ?? rule.domain;
  for (let isFirstTry = true; ; isFirstTry = false) {
    const extent = domain ?? extents.get(field) ?? (await extentOf(scope, field));
    const edges = edgesOf(field, rule, extent);
    if (edges.length === 0) return [];
    if (!domain) extents.set(field, extent);
    const step = isFirstTry && !domain ? wholeStepOf(edges) : undefined;
    const buckets = await (step ? byStep(scope, path, edges, step) : byEdges(scope, path, edges, domain));
    if (buckets)
      return buckets.flatMap((bucket, i) => [
        edges[i],
        edges[i + 1],
        bucket.doc_count,
        ...scope.measures.figuresOf(bucket),
      ]);
    // Another writer has widened the column since its extent was asked for.
    extents.delete(field);
  }
}
