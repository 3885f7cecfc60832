import type { GroupByRead } from '../query/reads.js';
import type { Figures } from '../remote/figures.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import { compareCells } from '../summaries/grouping.js';
import { cellOfTerm, pathOf } from './documents.js';
import { type Bucket, EMPTY_BUCKET, type Measures } from './measures.js';
import type { Dsl } from './query-dsl.js';
import type { Search, Searcher } from './searcher.js';

/** How many values a shard may list for the largest to be picked from. */
const MOST_ON_A_SHARD = 200_000;

/** The columns that had more than a page of groups when they were last asked about. */
const crowded = new WeakSet<Field>();

/** How many groups one search asks for. Their aggregates may take some of its 65,535 buckets too. */
function pageOf(aggs: object): number {
  return Object.keys(aggs).length === 0 ? 50_000 : 5000;
}

/** Some rows, and what to work out for each group of them. */
export interface Scope {
  readonly searcher: Searcher;
  readonly fields: Fields;
  readonly query: Dsl;
  readonly measures: Measures;
}

export type Group = readonly [cells: (Scalar | null)[], bucket: Bucket];

export async function aggregate(search: Search, query: Dsl, aggs: object): Promise<Record<string, any>> {
  return (await search({ size: 0, track_total_hits: false, query, aggs })).aggregations;
}

/** Whether rows without the field make a group. A missing list of tags has a term, and an empty one is in no group. */
function hasAbsentGroup(field: Field): boolean {
  return field.nullable && field.family !== 'tags';
}

/**
 * The quick way for one column: all its groups, or the `largest` so many. Counts are exact only if no shard left a
 * value out; else it gives nothing.
 */
async function byTerms(
  search: Search,
  query: Dsl,
  field: Field,
  aggs: object,
  largest?: number,
): Promise<Group[] | undefined> {
  const sizes = largest ? { size: largest, shard_size: MOST_ON_A_SHARD } : { size: pageOf(aggs) };
  const path = pathOf(field);
  const { values, absent = EMPTY_BUCKET } = await aggregate(search, query, {
    values: { terms: { field: path, ...sizes }, aggs },
    ...(hasAbsentGroup(field) && { absent: { missing: { field: path }, aggs } }),
  });
  if ((largest ? values.doc_count_error_upper_bound : values.sum_other_doc_count) !== 0) return undefined;
  const groups = (values.buckets as Bucket[]).map((bucket): Group => [
    [cellOfTerm(field, bucket.key)],
    bucket,
  ]);
  return absent.doc_count > 0 ? [...groups, [[null], absent]] : groups;
}

/** Pages through the groups in order. It gives nothing if there are more than `pages` of them. */
async function byPages(
  search: Search,
  query: Dsl,
  by: readonly Field[],
  aggs: object,
  pages: number,
): Promise<Group[] | undefined> {
  const sources = by.map((field, i) => ({
    [i]: { terms: { field: pathOf(field), missing_bucket: hasAbsentGroup(field) } },
  }));
  const size = pageOf(aggs);
  const groups: Group[] = [];
  for (let after: unknown; pages-- > 0;) {
    const { page } = await aggregate(search, query, {
      page: { composite: { size, sources, after }, aggs },
    });
    for (const bucket of page.buckets as Bucket[])
      groups.push([by.map((field, i) => cellOfTerm(field, bucket.key[i])), bucket]);
    if (page.buckets.length < size) return groups;
    after = page.after_key;
  }
  return undefined;
}

/** Every group that has rows, with its exact count. */
export async function groupsOf(
  searcher: Searcher,
  query: Dsl,
  by: readonly Field[],
  aggs: object = {},
): Promise<Group[]> {
  const { search } = searcher;
  const all = async (): Promise<Group[]> =>
    (await searcher.inSnapshot((ask) => byPages(ask, query, by, aggs, Infinity)))!;
  if (by.length !== 1) return (await byPages(search, query, by, aggs, 1)) ?? all();
  const [field] = by;
  const groups =
    (crowded.has(field) ? undefined : await byTerms(search, query, field, aggs)) ?? (await all());
  crowded[groups.length > pageOf(aggs) ? 'add' : 'delete'](field);
  return groups;
}

/** The `limit` groups of a column with the most rows, and maybe others. */
export async function largestGroups(
  searcher: Searcher,
  query: Dsl,
  field: Field,
  aggs: object,
  limit: number,
): Promise<Group[]> {
  // Keywords sort as cells do, so OpenSearch breaks ties as a facet does, unless that is by a collator.
  const isFew = limit <= pageOf(aggs) && !field.column.options.collate;
  const largest = isFew ? await byTerms(searcher.search, query, field, aggs, Math.max(limit, 1)) : undefined;
  return largest ?? groupsOf(searcher, query, [field], aggs);
}

export async function groupByFigures(
  { searcher, fields, query, measures }: Scope,
  read: GroupByRead,
): Promise<Figures> {
  const by = fields.list(read.columns);
  const groups = await groupsOf(searcher, query, by, measures.aggs);
  groups.sort(([a], [b]) => by.reduce((order, field, i) => order || compareCells(field, a[i], b[i]), 0));
  return groups.flatMap(([cells, bucket]) => [...cells, ...measures.figuresOf(bucket)]);
}
