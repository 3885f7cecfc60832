import { readResolved } from '../query/plan.js';
import type { FacetRead } from '../query/reads.js';
import type { Figures } from '../remote/figures.js';
import type { Field } from '../schema/field.js';
import type { Scalar } from '../schema/values.js';
import { compareCells } from '../summaries/grouping.js';
import { type Group, groupsOf, largestGroups, type Scope } from './groups.js';
import { type Bucket, EMPTY_BUCKET } from './measures.js';
import { anyOf, every } from './query-dsl.js';

/** Groups with their exact counts, among which are those that the facet lists and that have rows. */
async function candidatesOf(
  { searcher, query, measures }: Scope,
  field: Field,
  read: FacetRead,
): Promise<Group[]> {
  const { aggs } = measures;
  const keep = new Set(readResolved(read.keep));
  const [largest, kept = []] = await Promise.all([
    largestGroups(searcher, query, field, aggs, read.limit),
    keep.size > 0 && read.limit < Infinity
      ? groupsOf(searcher, every(query, anyOf(field, [...keep])), [field], aggs)
      : undefined,
  ]);
  // The rows that have a kept tag have other tags too, but not all the rows of those.
  return [...largest, ...kept.filter(([[cell]]) => keep.has(cell))];
}

export async function facetFigures(scope: Scope, read: FacetRead): Promise<Figures> {
  const { searcher, fields, measures } = scope;
  const field = fields.get(read.column);
  const everyValue = (): Promise<Group[]> => groupsOf(searcher, { match_all: {} }, [field]);
  const [groups, all] = await Promise.all([
    candidatesOf(scope, field, read),
    read.zeros && read.limit === Infinity ? everyValue() : undefined,
  ]);
  const buckets = new Map(groups.map(([[cell], bucket]) => [cell, bucket]));
  const listed = all ?? (read.zeros && buckets.size < read.limit ? await everyValue() : groups);
  const bucketOf = (cell: Scalar | null): Bucket => buckets.get(cell) ?? EMPTY_BUCKET;
  const ranked = (cells: Iterable<Scalar | null>): (Scalar | null)[] =>
    [...new Set(cells)].sort(
      (a, b) => bucketOf(b).doc_count - bucketOf(a).doc_count || compareCells(field, a, b),
    );
  const largest = ranked(listed.map(([[cell]]) => cell)).slice(0, read.limit);
  return ranked([...largest, ...readResolved(read.keep)]).flatMap((cell) => [
    cell,
    bucketOf(cell).doc_count,
    ...measures.figuresOf(bucketOf(cell)),
  ]);
}
