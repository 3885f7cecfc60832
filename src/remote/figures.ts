import type { Aggregate, SummaryRead } from '../query/reads.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Scalar } from '../schema/values.js';
import { objectMaker } from '../storage/object-maker.js';

/** A summary as cells, entry after entry. One flat list is cheap to send and to compare. */
export type Figures = readonly (Scalar | null)[];

/** A property of an entry, and the column whose values it holds, if any. */
type Part = readonly [name: string, field?: Field];

/** Turns the results of one read into figures and back. */
export class FigureCodec {
  private readonly parts: readonly Part[];
  private readonly isList: boolean;

  constructor(fields: Fields, read: SummaryRead) {
    const valuesOf = (name: string, column: string): Part => [name, fields.get(column)];
    const partOf = (aggregate: Aggregate): Part =>
      aggregate.op === 'min' || aggregate.op === 'max'
        ? valuesOf(aggregate.name, aggregate.column)
        : [aggregate.name];
    this.isList = 'aggregates' in read;
    if (!('aggregates' in read)) {
      this.parts = [read.kind === 'aggregate' ? partOf(read.aggregate) : [read.kind]];
      return;
    }
    const heading: Part[] =
      read.kind === 'groupBy'
        ? read.columns.map((column) => valuesOf(column, column))
        : read.kind === 'facet'
          ? [valuesOf('value', read.column), ['count']]
          : [valuesOf('x0', read.column), valuesOf('x1', read.column), ['count']];
    this.parts = [...heading, ...read.aggregates.map(partOf)];
  }

  encode(result: unknown): Figures {
    const cellOf = (value: unknown, field: Field | undefined): Scalar | null =>
      value !== null && field?.column.codec.decode ? field.operand(value) : (value as Scalar | null);
    if (!this.isList) return [cellOf(result, this.parts[0][1])];
    const figures = [];
    for (const entry of result as AnyRow[])
      for (const [name, field] of this.parts) figures.push(cellOf(entry[name], field));
    return figures;
  }

  decode(figures: Figures): unknown {
    const { parts } = this;
    const readers = parts.map(([, field], i) => (entry: number): unknown => {
      const figure = figures[entry * parts.length + i];
      return field ? field.decode(figure) : figure;
    });
    if (!this.isList) return readers[0](0);
    const makeEntry = objectMaker(
      parts.map(([name]) => name),
      readers,
    );
    const entries = new Array<AnyRow>(figures.length / parts.length);
    for (let entry = 0; entry < entries.length; entry++) entries[entry] = makeEntry(entry);
    return entries;
  }
}
