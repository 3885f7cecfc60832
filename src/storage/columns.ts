import type { Field } from '../schema/field.js';
import { type Cell, equal, type Scalar } from '../schema/values.js';
import type { Slots } from '../sets/bits.js';
import { CodeLists } from './code-lists.js';
import { Dictionary } from './dictionary.js';
import { NumberVector, STAGE } from './number-vector.js';

/** The cells of one field, by slot. A cell never changes once it is pushed. */
abstract class ColumnData {
  abstract cell(slot: number): Cell;
  abstract push(cell: Cell): void;
  /** A column of just these slots, without the values that only others used. */
  abstract pick(slots: Slots): StoredColumn;

  pushAll(cells: ArrayLike<Cell>, count: number): void {
    for (let i = 0; i < count; i++) this.push(cells[i]);
  }

  holds(slot: number, cell: Cell): boolean {
    return equal(this.cell(slot), cell);
  }

  /** Pushes the cell of a slot again. */
  repeat(slot: number): void {
    this.push(this.cell(slot));
  }

  reserve(_length: number): void {}
}

/** Numbers on their way into a vector. */
const staged = new Float64Array(STAGE);

/** A column that keeps each cell as one number. */
abstract class VectorColumn extends ColumnData {
  readonly vector: NumberVector;

  constructor(vector: NumberVector = new NumberVector()) {
    super();
    this.vector = vector;
  }

  protected abstract numberOf(cell: Cell): number;

  push(cell: Cell): void {
    this.vector.push(this.numberOf(cell));
  }

  override pushAll(cells: ArrayLike<Cell>, count: number): void {
    if (cells instanceof Float64Array) return this.vector.pushAll(cells.subarray(0, count));
    for (let from = 0; from < count; from += STAGE) {
      const part = Math.min(STAGE, count - from);
      for (let i = 0; i < part; i++) staged[i] = this.numberOf(cells[from + i]);
      this.vector.pushAll(staged.subarray(0, part));
    }
  }

  override repeat(slot: number): void {
    this.vector.repeat(slot);
  }

  override reserve(length: number): void {
    this.vector.reserve(length);
  }
}

export class NumberColumn extends VectorColumn {
  cell(slot: number): number | null {
    const value = this.vector.get(slot);
    return Number.isNaN(value) ? null : value;
  }

  pick(slots: Slots): NumberColumn {
    return new NumberColumn(this.vector.pick(slots));
  }

  protected numberOf(cell: Cell): number {
    return (cell as number | null) ?? NaN;
  }
}

/** Categories, booleans and strings, as dictionary codes. */
export class CodedColumn extends VectorColumn {
  readonly dictionary: Dictionary = new Dictionary();

  cell(slot: number): Scalar | null {
    return this.dictionary.values[this.vector.data[slot]];
  }

  pick(slots: Slots): CodedColumn {
    const picked = new CodedColumn();
    const newCodes = new Int32Array(this.dictionary.size);
    picked.reserve(slots.length);
    for (let i = 0; i < slots.length; i++) {
      const code = this.vector.data[slots[i]];
      picked.vector.push((newCodes[code] ||= picked.dictionary.intern(this.dictionary.values[code])));
    }
    return picked;
  }

  protected numberOf(cell: Cell): number {
    return this.dictionary.intern(cell as Scalar | null);
  }
}

/** A missing value is the list `[null]`, which makes it one more tag to find and count. */
export class TagsColumn extends ColumnData {
  readonly lists: CodeLists = new CodeLists();

  cell(slot: number): readonly Scalar[] | null {
    const { starts, codes, dictionary } = this.lists;
    const tags: (Scalar | null)[] = [];
    for (let i = starts[slot]; i < starts[slot + 1]; i++) tags.push(dictionary.values[codes[i]]);
    return tags[0] === null ? null : Object.freeze(tags as Scalar[]);
  }

  push(cell: Cell): void {
    this.lists.push((cell as Scalar[] | null) ?? [null]);
  }

  override holds(slot: number, cell: Cell): boolean {
    const { starts, codes, dictionary } = this.lists;
    const tags = (cell as Scalar[] | null) ?? [null];
    const first = starts[slot];
    return (
      tags.length === starts[slot + 1] - first &&
      tags.every((tag, i) => tag === dictionary.values[codes[first + i]])
    );
  }

  override repeat(slot: number): void {
    this.lists.repeat(slot);
  }

  pick(slots: Slots): TagsColumn {
    return copySlots(this, new TagsColumn(), slots);
  }
}

export class JsonColumn extends ColumnData {
  private readonly cells: Cell[] = [];

  cell(slot: number): Cell {
    return this.cells[slot];
  }

  push(cell: Cell): void {
    this.cells.push(cell);
  }

  pick(slots: Slots): JsonColumn {
    return copySlots(this, new JsonColumn(), slots);
  }
}

function copySlots<C extends ColumnData>(from: C, to: C, slots: Slots): C {
  for (const slot of slots) to.push(from.cell(slot));
  return to;
}

/** A column with one number per slot, which one sorted index can serve. */
export type ScalarColumn = NumberColumn | CodedColumn;
export type StoredColumn = ScalarColumn | TagsColumn | JsonColumn;

export function emptyColumn(field: Field): StoredColumn {
  if (field.isNumeric) return new NumberColumn(new NumberVector(field.column.codec.units));
  if (field.family === 'tags') return new TagsColumn();
  return field.family === 'json' ? new JsonColumn() : new CodedColumn();
}
