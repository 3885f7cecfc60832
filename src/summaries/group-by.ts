import type { GroupByRead } from '../query/reads.js';
import type { Scalar } from '../schema/values.js';
import { filterSlots } from '../sets/arrays.js';
import { objectMaker } from '../storage/object-maker.js';
import { mapSlots } from '../storage/projection.js';
import { Aggregates } from './aggregates.js';
import { compareCells, type Grouping } from './grouping.js';
import { PairGrouping } from './pair-grouping.js';
import { RememberedGrouping } from './remembered-grouping.js';
import { Roster } from './roster.js';
import { type Scope, UNCHANGED, type View } from './scope.js';
import { ValueGrouping } from './value-grouping.js';

type Cells = (Scalar | null)[];

export function groupByView(scope: Scope, read: GroupByRead): View {
  const { store } = scope.catalog;
  const fields = read.columns.map((name) => store.fields.get(name));
  const [first, ...others] = fields.map((field) => new ValueGrouping(store.column(field)));
  let combined: Grouping = first;
  let cellsOf = (group: number): Cells => [first.dictionary.values[group]];
  for (const inner of others) {
    const [pairs, outerCells] = [new PairGrouping(combined, inner), cellsOf];
    combined = pairs;
    cellsOf = (group) => {
      const [outerGroup, innerGroup] = pairs.partsOf(group);
      return [...outerCells(outerGroup), inner.dictionary.values[innerGroup]];
    };
  }
  const isWorthRemembering =
    scope.isLive && others.length > 0 && fields.every((field) => field.family !== 'tags');
  const aggregates = new Aggregates(store, read.aggregates);
  const tally = scope.tally(
    isWorthRemembering ? new RememberedGrouping(store, combined) : combined,
    aggregates.measures,
  );
  const keys: Cells[] = [];

  const roster = new Roster((a, b) => {
    let i = 0;
    while (i < fields.length - 1 && keys[a][i] === keys[b][i]) i++;
    return compareCells(fields[i], keys[a][i], keys[b][i]);
  });
  const entryOf = objectMaker(
    [...read.columns, ...aggregates.names],
    [
      ...fields.map((field, i) => (group: number) => field.decode(keys[group][i])),
      ...aggregates.readers.map((figure) => (group: number) => figure(group, tally.counts[group])),
    ],
  );

  return () => {
    if (!tally.refresh()) return UNCHANGED;
    const { counts } = tally;
    if (keys.length < counts.length) keys.length = counts.length;
    roster.meet(counts, (group) => (keys[group] = cellsOf(group)));
    return mapSlots(
      filterSlots(roster.groups, (group) => counts[group] > 0),
      entryOf,
    );
  };
}
