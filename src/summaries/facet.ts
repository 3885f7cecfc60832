import type { FacetRead } from '../query/reads.js';
import type { Scalar } from '../schema/values.js';
import { firstSorted } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { mapSlots } from '../storage/projection.js';
import { Aggregates } from './aggregates.js';
import { byValue, compareCells } from './grouping.js';
import { Lineup } from './lineup.js';
import { type Scope, UNCHANGED, type View } from './scope.js';

export function facetView(scope: Scope, read: FacetRead): View {
  const { store } = scope.catalog;
  const field = store.fields.get(read.column);
  const grouping = byValue(store, field);
  const { dictionary } = grouping;
  const aggregates = new Aggregates(store, read.aggregates);
  const tally = scope.tally(grouping, aggregates.measures);
  const listed = read.zeros ? scope.tallyTable(grouping) : tally;
  const lineup = new Lineup();
  let lastKeep: unknown;

  const countOf = (group: number): number =>
    group >= 0 && group < tally.counts.length ? tally.counts[group] : 0;
  const compare = (a: number, b: number): number =>
    countOf(b) - countOf(a) || compareCells(field, dictionary.values[a], dictionary.values[b]);
  const bucket = (cell: Scalar | null, group: number): object =>
    aggregates.addTo({ value: field.decode(cell), count: countOf(group) }, group, countOf(group));
  const sort = (groups: Slots): Slots => new Int32Array(mapSlots(groups, (group) => group).sort(compare));

  return () => {
    const keep = scope.read(read.keep);
    const changed = [tally.refresh(), listed !== tally && listed.refresh(), keep !== lastKeep];
    if (!changed.includes(true)) return UNCHANGED;
    lastKeep = keep;

    const present = lineup.update(listed.counts);
    const groups =
      read.limit < present.length
        ? Array.from(firstSorted(new Int32Array(present), read.limit, compare, sort))
        : present.sort(compare);
    if (keep.length === 0) return groups.map((group) => bucket(dictionary.values[group], group));

    return [...new Set([...groups.map((group) => dictionary.values[group]), ...keep])]
      .map((cell) => ({ cell, group: dictionary.find(cell) }))
      .sort((a, b) => countOf(b.group) - countOf(a.group) || compareCells(field, a.cell, b.cell))
      .map(({ cell, group }) => bucket(cell, group));
  };
}
