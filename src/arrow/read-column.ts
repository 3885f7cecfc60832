import { type DataType, Type } from '@uwdata/flechette';
import { column as builders } from '../schema/column.js';
import { encodeRaw } from '../schema/encode-values.js';
import { show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { columnFor, kindOf } from '../schema/infer.js';
import type { Column } from '../schema/types.js';
import type { Cell } from '../schema/values.js';
import type { NumberColumn } from '../storage/columns.js';
import { fillFromCodes, type Filler } from '../table/load.js';
import type { Chunk } from './check-buffers.js';
import { type Description, isCustom } from './description.js';
import { columnValuesOf, numbersOf, type Values } from './read-bulk.js';
import { isInstant } from './read-values.js';

const STRINGS: readonly number[] = [Type.Utf8, Type.LargeUtf8, Type.Utf8View];

function hasNulls({ nullCount, dictionary }: Chunk): boolean {
  return nullCount > 0 || (dictionary?.data.some(hasNulls) ?? false);
}

function fromJson(value: unknown): unknown {
  return Array.isArray(value) ? value.map(fromJson) : value === null ? null : JSON.parse(value as string);
}

/** One column of an Arrow file, on its way into a table. */
export class ColumnSource {
  private readonly type: DataType;
  private readonly chunks: readonly Chunk[];
  /** Present in a snapshot, whose values are stored ones and so are not parsed again. */
  private readonly description: Description | undefined;
  private readonly numbers: Float64Array | undefined;
  private read: Values | undefined;

  constructor(type: DataType, chunks: readonly Chunk[], description: Description | undefined) {
    this.type = type;
    this.chunks = chunks;
    this.description = description;
    this.numbers = numbersOf(type, chunks);
  }

  /** The column that holds these values. `mayBeNull` is what the Arrow field declares. */
  infer(mayBeNull: boolean): Column {
    const { type, numbers } = this;
    const nullable = mayBeNull || this.chunks.some(hasNulls) || numbers?.includes(NaN) || undefined;
    const options = nullable ? { nullable } : {};
    if (isInstant(type)) return builders.date(options);
    if (numbers) return builders.number(options);
    const { typeId } = type.typeId === Type.Dictionary ? type.dictionary : type;
    if (STRINGS.includes(typeId)) return builders.text(options);
    if (typeId === Type.Bool) return builders.boolean(options);
    const { values } = this.values;
    if (typeId === Type.Decimal) {
      const isLong = values.some((value) => typeof value === 'string');
      return isLong ? builders.string({ ...options, parse: String }) : builders.number(options);
    }
    const kinds = values.reduce<number>((seen, value) => seen | kindOf(value), 0);
    return columnFor(kinds, nullable);
  }

  readonly fill: Filler = (column, field) => {
    const { numbers } = this;
    const isPlain = this.description || !field.column.options.parse;
    const kind = isInstant(this.type) ? 'date' : 'number';
    if (numbers && isPlain && field.column.kind === kind && !isCustom(field.column)) {
      const missing = field.nullable ? -1 : numbers.findIndex((number) => Number.isNaN(number));
      if (missing >= 0) field.encode(null, missing);
      return (column as NumberColumn).vector.pushAll(numbers);
    }
    const { values, codes } = this.values;
    const cellOf = (position: number, row: number): Cell => this.cellOf(field, values[position], row);
    if (codes) fillFromCodes(column, codes, values.length, cellOf);
    else for (let row = 0; row < values.length; row++) column.push(cellOf(row, row));
    this.read = undefined;
  };

  private get values(): Values {
    return (this.read ??= columnValuesOf(this.type, this.chunks));
  }

  private cellOf(field: Field, value: unknown, row: number): Cell {
    const { description } = this;
    if (!description)
      return encodeRaw(field, typeof value === 'bigint' ? integerFor(field, value, row) : value, row);
    const stored = description.json ? fromJson(value) : value;
    if (stored === null || !description.needs?.includes('defineColumn')) return field.encode(stored, row);
    const fits =
      field.column.kind === description.kind && typeof stored === (field.isNumeric ? 'number' : 'string');
    return fits
      ? (stored as Cell)
      : field.refuse(row, `it was saved as the type ${show(description.kind)}. Give it that type`);
  }
}

/** A 64-bit integer in the form that the column takes, never rounded. */
function integerFor(field: Field, integer: bigint, row: number): unknown {
  if (field.family === 'string' || field.family === 'text') return String(integer);
  const number = Number(integer);
  if (BigInt(number) === integer) return number;
  return field.refuse(row, `a number cannot hold ${integer} exactly. Use column.string()`);
}
