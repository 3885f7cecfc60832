import type { FacetRead } from '../query/reads.js';
import type { Bucket } from '../query/results.js';
import type { Scalar } from '../schema/values.js';
import { firstSorted, grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import { blankFor } from '../storage/object-maker.js';
import { mapSlots } from '../storage/projection.js';
import { Aggregates } from './aggregates.js';
import { compareCells } from './grouping.js';
import { Lineup } from './lineup.js';
import { type Scope, UNCHANGED, type View } from './scope.js';
import { ValueGrouping } from './value-grouping.js';

function groupsReaching(counts: Int32Array, floor: number): number[] {
  const groups = [];
  for (let group = 0; group < counts.length; group++) if (counts[group] >= floor) groups.push(group);
  return groups;
}

// Not a literal, for the reason in `histogram.ts`.
const Entry = blankFor<Bucket<unknown>>(2);

function listBuckets(groups: Int32Array, values: readonly unknown[], counts: Int32Array): object[] {
  const buckets = new Array<object>(groups.length);
  for (let i = 0; i < groups.length; i++) {
    const bucket = (buckets[i] = new Entry());
    bucket.value = values[groups[i]];
    bucket.count = counts[groups[i]];
  }
  return buckets;
}

export function facetView(scope: Scope, read: FacetRead): View {
  const { store } = scope.catalog;
  const field = store.fields.get(read.column);
  const grouping = new ValueGrouping(store.column(field));
  const { dictionary } = grouping;
  const aggregates = new Aggregates(store, read.aggregates);
  const tally = scope.tally(grouping, aggregates.measures);
  const listed = read.zeros ? scope.tallyTable(grouping) : tally;
  let lastKeep: unknown;

  let counts: Int32Array = new Int32Array(0);
  const { values } = dictionary;
  const isPlain = !field.column.codec.decode && aggregates.names.length === 0;

  const countOf = (group: number): number => (group >= 0 && group < counts.length ? counts[group] : 0);
  const byValue = (a: number, b: number): number => compareCells(field, values[a], values[b]);
  const compare = (a: number, b: number): number => countOf(b) - countOf(a) || byValue(a, b);
  const bucket = (cell: Scalar | null, group: number): object => {
    const count = countOf(group);
    return aggregates.addTo({ value: field.decode(cell), count }, group, count);
  };
  const sort = (groups: Slots): Slots => copyOf(mapSlots(groups, (group) => group).sort(compare));

  /** The count that made the list last time, so that a long tail is passed over and not sorted. */
  let floor = 1;
  const largest = (): Int32Array => {
    let candidates = groupsReaching(counts, floor);
    while (candidates.length < read.limit && floor > 1) candidates = groupsReaching(counts, (floor >>= 1));
    if (candidates.length < read.limit) candidates = groupsReaching(listed.counts, 1);
    const groups = firstSorted(copyOf(candidates), read.limit, compare, sort);
    floor = Math.max(1, countOf(groups.at(-1) ?? -1));
    return groups;
  };

  const lineup = new Lineup(byValue);

  return () => {
    const keep = scope.read(read.keep);
    const hasNewCounts = tally.refresh();
    const hasNewValues = listed !== tally && listed.refresh();
    if (!hasNewCounts && !hasNewValues && keep === lastKeep) return UNCHANGED;
    lastKeep = keep;
    counts = grown(tally.counts, listed.counts.length);

    const groups = read.limit < listed.counts.length ? largest() : lineup.sorted(listed.counts, counts);
    if (keep.length === 0)
      return isPlain
        ? listBuckets(groups, values, counts)
        : mapSlots(groups, (group) => bucket(values[group], group));

    return [...new Set([...mapSlots(groups, (group) => values[group]), ...keep])]
      .map((cell) => ({ cell, group: dictionary.find(cell) }))
      .sort((a, b) => countOf(b.group) - countOf(a.group) || compareCells(field, a.cell, b.cell))
      .map(({ cell, group }) => bucket(cell, group));
  };
}
