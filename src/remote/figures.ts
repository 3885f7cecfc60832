import type { Aggregate, SummaryRead } from '../query/reads.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Scalar } from '../schema/values.js';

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
    const valueAt = (at: number, field: Field | undefined): unknown =>
      field ? field.decode(figures[at]) : figures[at];
    if (!this.isList) return valueAt(0, parts[0][1]);
    const blank: AnyRow = Object.fromEntries(parts.map(([name]) => [name, null]));
    const entries = [];
    for (let at = 0; at < figures.length;) {
      const entry = { ...blank };
      for (const [name, field] of parts) entry[name] = valueAt(at++, field);
      entries.push(entry);
    }
    return entries;
  }
}
