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
  /** Pushes the cell of a slot again. */
  abstract repeat(slot: number): void;
  abstract holds(slot: number, cell: Cell): boolean;
  /** A column of just these slots. */
  abstract pick(slots: Slots): StoredColumn;

  /** Takes at most `STAGE` cells. */
  pushAll(cells: ArrayLike<Cell>, count: number): void {
    for (let i = 0; i < count; i++) this.push(cells[i]);
  }

  /** Whether a slot has the cell that another has, in this column or in another generation of it. */
  matches(slot: number, other: this, otherSlot: number): boolean {
    return this.holds(slot, other.cell(otherSlot));
  }

  reserve(_length: number): void {}
}

/** A column that keeps each cell as one number. */
abstract class VectorColumn extends ColumnData {
  readonly vector: NumberVector;

  constructor(vector: NumberVector) {
    super();
    this.vector = vector;
  }

  /** Whether a number of the vector stands for a missing cell. */
  abstract isMissing(value: number): boolean;

  repeat(slot: number): void {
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

  isMissing(value: number): boolean {
    return Number.isNaN(value);
  }

  push(cell: Cell): void {
    this.vector.push((cell as number | null) ?? NaN);
  }

  override pushAll(cells: ArrayLike<Cell>, count: number): void {
    if (cells instanceof Float64Array) this.vector.pushAll(cells.subarray(0, count));
    else super.pushAll(cells, count);
  }

  holds(slot: number, cell: Cell): boolean {
    return Object.is(this.vector.get(slot), cell ?? NaN);
  }

  override matches(slot: number, other: this, otherSlot: number): boolean {
    return Object.is(this.vector.get(slot), other.vector.get(otherSlot));
  }

  pick(slots: Slots): NumberColumn {
    return new NumberColumn(this.vector.pick(slots));
  }
}

/** Codes on their way into a vector. */
const staged = new Int32Array(STAGE);

/** Categories, booleans and strings, as dictionary codes. */
export class CodedColumn extends VectorColumn {
  readonly dictionary: Dictionary;

  constructor(vector: NumberVector = new NumberVector(), dictionary: Dictionary = new Dictionary()) {
    super(vector);
    this.dictionary = dictionary;
  }

  cell(slot: number): Scalar | null {
    return this.dictionary.values[this.vector.data[slot]];
  }

  isMissing(code: number): boolean {
    return code === 0;
  }

  push(cell: Cell): void {
    this.vector.push(this.dictionary.intern(cell as Scalar | null));
  }

  override pushAll(cells: ArrayLike<Cell>, count: number): void {
    const codes = staged.subarray(0, count);
    this.dictionary.internAll(cells as ArrayLike<Scalar | null>, codes);
    this.vector.pushCodes(codes, this.dictionary.size - 1);
  }

  holds(slot: number, cell: Cell): boolean {
    return this.cell(slot) === cell;
  }

  override matches(slot: number, other: this, otherSlot: number): boolean {
    return this.dictionary === other.dictionary
      ? this.vector.data[slot] === other.vector.data[otherSlot]
      : super.matches(slot, other, otherSlot);
  }

  pick(slots: Slots): CodedColumn {
    const vector = this.vector.pick(slots);
    return new CodedColumn(vector, this.dictionary.keptFor(vector.data.subarray(0, slots.length)));
  }
}

const NO_TAGS = [null];

/** A missing value is the list `[null]`, which makes it one more tag to find and count. */
export class TagsColumn extends ColumnData {
  readonly lists: CodeLists;

  constructor(lists: CodeLists = new CodeLists()) {
    super();
    this.lists = lists;
  }

  cell(slot: number): readonly Scalar[] | null {
    const tags = this.tags(slot);
    return tags[0] === null ? null : Object.freeze(tags as Scalar[]);
  }

  push(cell: Cell): void {
    this.lists.push((cell as Scalar[] | null) ?? NO_TAGS);
  }

  repeat(slot: number): void {
    this.lists.repeat(slot);
  }

  holds(slot: number, cell: Cell): boolean {
    const { starts, codes, dictionary } = this.lists;
    const tags = (cell as Scalar[] | null) ?? NO_TAGS;
    const first = starts[slot];
    if (tags.length !== starts[slot + 1] - first) return false;
    for (let i = 0; i < tags.length; i++) if (tags[i] !== dictionary.values[codes[first + i]]) return false;
    return true;
  }

  override matches(slot: number, other: this, otherSlot: number): boolean {
    return this.holds(slot, other.tags(otherSlot));
  }

  override reserve(length: number): void {
    this.lists.reserve(length);
  }

  pick(slots: Slots): TagsColumn {
    return new TagsColumn(this.lists.pick(slots));
  }

  private tags(slot: number): (Scalar | null)[] {
    const { starts, codes, dictionary } = this.lists;
    const first = starts[slot];
    const tags = new Array<Scalar | null>(starts[slot + 1] - first);
    for (let i = 0; i < tags.length; i++) tags[i] = dictionary.values[codes[first + i]];
    return tags;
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

  repeat(slot: number): void {
    this.push(this.cells[slot]);
  }

  holds(slot: number, cell: Cell): boolean {
    return equal(this.cells[slot], cell);
  }

  pick(slots: Slots): JsonColumn {
    const picked = new JsonColumn();
    for (const slot of slots) picked.push(this.cells[slot]);
    return picked;
  }
}

/** A column with one number per slot, which one sorted index can serve. */
export type ScalarColumn = NumberColumn | CodedColumn;
export type StoredColumn = ScalarColumn | TagsColumn | JsonColumn;

export function emptyColumn(field: Field): StoredColumn {
  if (field.isNumeric) return new NumberColumn(new NumberVector(field.column.codec.units));
  if (field.family === 'tags') return new TagsColumn();
  return field.family === 'json' ? new JsonColumn() : new CodedColumn();
}

export function vectorsOf(columns: readonly StoredColumn[]): NumberVector[] {
  return columns.flatMap((column) => ('vector' in column ? column.vector : []));
}
