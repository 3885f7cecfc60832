import { type Analyzer, analyzerFor } from './analyzer.js';
import { fail, messageOf, MISSING_ADVICE, show, SluiceError } from './errors.js';
import type { Codec, Column, Family } from './types.js';
import { type Cell, compareScalars, isMissing, type Scalar } from './values.js';

/** A column in its place in a table: it validates, encodes, decodes and compares that column's values. */
export class Field {
  readonly name: string;
  /** The name as messages show it. */
  readonly label: string;
  readonly index: number;
  readonly column: Column;
  readonly family: Family;
  readonly nullable: boolean;
  /** Present on text columns. */
  readonly analyzer: Analyzer | undefined;
  /** The `typeof` of the raw values that are their own cells, unless they are `NaN`. */
  readonly plainType: string | undefined;
  /** Orders two cells that are not missing. */
  readonly compare: (a: Scalar, b: Scalar) => number;
  private readonly codec: Codec;

  constructor(name: string, index: number, column: Column) {
    const { collate, parse, nullable = false } = column.options;
    this.name = name;
    this.label = show(name);
    this.index = index;
    this.column = column;
    this.family = column.family;
    this.codec = column.codec;
    this.nullable = nullable;
    this.plainType = parse || column.family === 'tags' ? undefined : column.codec.plainType;
    this.analyzer = column.family === 'text' ? analyzerFor(column.options) : undefined;
    this.compare = collate
      ? (a, b) =>
          typeof a === 'string' && typeof b === 'string' ? collate.compare(a, b) : compareScalars(a, b)
      : compareScalars;
  }

  get isNumeric(): boolean {
    return this.family === 'number' || this.family === 'ordinal';
  }

  isOwnCell(raw: unknown): raw is Scalar {
    return typeof raw === this.plainType && !Number.isNaN(raw);
  }

  /** The cell for a value being written. `row` is the row's place in its batch, for messages. */
  encode(value: unknown, row: number | undefined): Cell {
    const cell = isMissing(value)
      ? null
      : this.family === 'tags'
        ? this.encodeTags(value, row)
        : this.encodeOne(value, row);
    if (cell === null && !this.nullable) {
      this.refuse(row, `${show(value)} is a missing value. Give a value, or make the column nullable`);
    }
    return cell;
  }

  /** The cell for a value in a predicate or a lookup; for tags, one tag. */
  operand(value: unknown): Scalar {
    if (this.isOwnCell(value)) return value;
    const cell = isMissing(value) ? null : this.encodeOne(value, undefined);
    if (cell === null) {
      this.refuse(undefined, `cannot compare with ${show(value)}. ${MISSING_ADVICE}`);
    }
    return cell as Scalar;
  }

  decode(cell: Cell): unknown {
    return cell !== null && this.codec.decode ? this.codec.decode(cell as never) : cell;
  }

  /** Calls one of the user's functions for this column, and names the place if it throws. */
  attempt<T>(convert: (value: never) => T, value: unknown, row: number | undefined): T {
    try {
      return convert(value as never);
    } catch (cause) {
      const code = cause instanceof SluiceError ? cause.code : 'INVALID_VALUE';
      return fail(code, `${this.place(row)}: cannot convert ${show(value)}. ${messageOf(cause)}`, { cause });
    }
  }

  /** Refuses an operation that the column's type does not have. */
  require(families: readonly Family[], operation: string): this {
    if (families.includes(this.family)) return this;
    const kinds = families.map((family) => (family === 'ordinal' ? 'date' : family)).join(', ');
    return fail(
      'WRONG_COLUMN_TYPE',
      `${operation} does not work on the ${this.column.kind} column ${this.label}. It takes: ${kinds}.`,
    );
  }

  refuse(row: number | undefined, problem: string): never {
    return fail('INVALID_VALUE', `${this.place(row)}: ${problem}.`);
  }

  private place(row: number | undefined): string {
    return `${row === undefined ? 'Column' : `Row ${row}, column`} ${this.label}`;
  }

  private encodeOne(value: unknown, row: number | undefined): Cell {
    const cell = this.attempt(this.codec.encode, value, row);
    return cell === undefined ? this.refuse(row, `expected ${this.codec.expects}, got ${show(value)}`) : cell;
  }

  private encodeTags(value: unknown, row: number | undefined): Cell {
    if (!Array.isArray(value)) this.refuse(row, `expected an array of tags, got ${show(value)}`);
    const tags = new Array<Cell>(value.length);
    for (let i = 0; i < tags.length; i++) tags[i] = this.encodeOne(value[i], row);
    return tags;
  }
}
