import type { Aggregate } from '../query/reads.js';
import type { ScalarColumn } from '../storage/columns.js';
import type { Store } from '../storage/store.js';
import { Distinct } from './distinct.js';
import { Extreme } from './extreme.js';
import type { Measure } from './measure.js';
import { Sum } from './sum.js';

/** The measures behind a read's aggregates, and the way to read them out. */
export class Aggregates {
  readonly measures: Measure[] = [];
  readonly names: readonly string[];
  readonly readers: readonly ((group: number, count: number) => unknown)[];

  constructor(store: Store, aggregates: readonly Aggregate[]) {
    this.names = aggregates.map(({ name }) => name);
    this.readers = aggregates.map((aggregate) => {
      if (aggregate.op === 'count') return (_, count) => count;
      const { op } = aggregate;
      const field = store.fields.get(aggregate.column);
      const column = store.column<ScalarColumn>(field);
      const isExtreme = op === 'min' || op === 'max';
      const measure = isExtreme
        ? new Extreme(column.vector, op === 'min' ? 1 : -1)
        : op === 'distinct'
          ? new Distinct(column)
          : new Sum(column.vector, op === 'avg');
      this.measures.push(measure);
      return (group, count) => {
        if (count === 0) return op === 'sum' || op === 'distinct' ? 0 : null;
        return isExtreme ? field.decode(measure.figureOf(group)) : measure.figureOf(group);
      };
    });
  }

  /** Adds each aggregate of a group with `count` rows to its entry in the result. */
  addTo(entry: object, group: number, count: number): object {
    if (this.names.length === 0) return entry;
    return {
      ...entry,
      ...Object.fromEntries(this.names.map((name, i) => [name, this.readers[i](group, count)])),
    };
  }
}
