import type { GroupByRead } from '../query/reads.js';
import type { Scalar } from '../schema/values.js';
import { Aggregates, setOwn } from './aggregates.js';
import { byValue, compareCells, type Grouping, remembered } from './grouping.js';
import { Lineup } from './lineup.js';
import { PairGrouping } from './pair-grouping.js';
import { type Scope, UNCHANGED, type View } from './scope.js';

type Cells = (Scalar | null)[];

export function groupByView(scope: Scope, read: GroupByRead): View {
  const { store } = scope.catalog;
  const fields = read.columns.map((name) => store.fields.get(name));
  const [first, ...others] = fields.map((field) => byValue(store, field));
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
  const tally = scope.tally(isWorthRemembering ? remembered(store, combined) : combined, aggregates.measures);
  const lineup = new Lineup();
  const keys = new Map<number, Cells>();

  const keyOf = (group: number): Cells => keys.get(group) ?? keys.set(group, cellsOf(group)).get(group)!;
  const compare = (a: number, b: number): number => {
    const [first, second] = [keyOf(a), keyOf(b)];
    for (let i = 0; i < fields.length; i++)
      if (first[i] !== second[i]) return compareCells(fields[i], first[i], second[i]);
    return 0;
  };

  return () => {
    if (!tally.refresh()) return UNCHANGED;
    const groups = lineup.update(tally.counts);
    if (lineup.hasGrown) groups.sort(compare);
    return groups.map((group) => {
      const entry = {};
      keyOf(group).forEach((cell, i) => setOwn(entry, fields[i].name, fields[i].decode(cell)));
      return aggregates.addTo(entry, group, tally.counts[group]);
    });
  };
}
