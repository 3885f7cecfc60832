import type { Plan, SortKey } from '../query/plan.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { type Cell, equal, type Scalar } from '../schema/values.js';
import { objectMaker, type Reader } from '../storage/object-maker.js';

export type CellReader = Reader<Cell>;

/** Rows as a back end sent them, by column. */
export interface BlockData {
  readonly size: number;
  /** Each row's place in insertion order. */
  readonly serials: ArrayLike<number>;
  /** Opens a column, at most once; gives `undefined` if it was not sent. */
  column(field: Field): CellReader | undefined;
  /** A column as it came, where that is as numbers with `NaN` for missing. */
  numbers?(field: Field): Float64Array | undefined;
  /** Whole rows, where a table holds more than its columns. */
  readonly objects?: readonly AnyRow[];
}

/** The columns that a plan's rows are made of. */
function shownFields(fields: Fields, select: Plan['select']): readonly Field[] {
  return select ? fields.list(select) : fields.all;
}

/** The columns that it takes to show, identify and order those rows. */
export function neededFields(fields: Fields, select: Plan['select'], order: readonly SortKey[]): Field[] {
  const sorted = order.map(({ column }) => fields.get(column));
  return [...new Set([...shownFields(fields, select), ...sorted, ...(fields.key ? [fields.key] : [])])];
}

/** Some rows of a remote table. It never changes, and a column costs nothing until it is read. */
export class Block {
  readonly size: number;
  readonly fields: Fields;
  private readonly shown: readonly Field[];
  private readonly data: BlockData;
  private readonly readers: (CellReader | undefined)[] = [];
  private makeRow: Reader<AnyRow> | undefined;

  constructor(fields: Fields, select: Plan['select'], data: BlockData) {
    this.size = data.size;
    this.fields = fields;
    this.shown = shownFields(fields, select);
    this.data = data;
  }

  cell(field: Field, index: number): Cell {
    return this.reader(field)(index);
  }

  /** A copy of a number column, where it takes no work per row. */
  numbers(field: Field): Float64Array | undefined {
    return this.data.numbers?.(field)?.slice();
  }

  serial(index: number): number {
    return this.data.serials[index];
  }

  keyCell(index: number): Scalar {
    const { key } = this.fields;
    return key ? (this.cell(key, index) as Scalar) : this.serial(index);
  }

  row(index: number): AnyRow {
    if (this.data.objects) return this.data.objects[index];
    this.makeRow ??= objectMaker(
      this.shown.map(({ name }) => name),
      this.shown.map((field) => this.valueReader(field)),
    );
    return this.makeRow(index);
  }

  rows(): AnyRow[] {
    return this.map((index) => this.row(index));
  }

  map<T>(read: Reader<T>): T[] {
    const values = new Array<T>(this.size);
    for (let index = 0; index < this.size; index++) values[index] = read(index);
    return values;
  }

  /** Whether a row reads the same here as one does in another block of the same result. */
  sameRow(index: number, other: Block, otherIndex: number): boolean {
    return (
      this.shown.every((field) => equal(this.cell(field, index), other.cell(field, otherIndex))) &&
      equal(this.data.objects?.[index], other.data.objects?.[otherIndex])
    );
  }

  private reader(field: Field): CellReader {
    return (this.readers[field.index] ??=
      this.data.column(field) ?? field.refuse(undefined, 'this result leaves it out. Add it to select'));
  }

  private valueReader(field: Field): Reader {
    const read = this.reader(field);
    return field.column.codec.decode ? (index) => field.decode(read(index)) : read;
  }
}

/** One row of a block. */
export interface RowRef {
  readonly block: Block;
  readonly index: number;
  /** The object that `rows$` has emitted for it. */
  shown: AnyRow | undefined;
}

export function refsOf(block: Block): RowRef[] {
  return block.map((index) => ({ block, index, shown: undefined }));
}

export function keyOfRef({ block, index }: RowRef): Scalar {
  return block.keyCell(index);
}
