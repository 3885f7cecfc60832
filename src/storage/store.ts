import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import { checkLimit } from '../schema/limits.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Cell, Scalar } from '../schema/values.js';
import { grown } from '../sets/arrays.js';
import { type Bits, fillSlots, has, NO_SLOTS, type Slots, slotsOf, toggle, wordsFor } from '../sets/bits.js';
import { toggleAll } from '../sets/kernels.js';
import { emptyColumn, type StoredColumn, vectorsOf } from './columns.js';
import { Lineage } from './lineage.js';
import type { NumberVector } from './number-vector.js';
import type { Projection } from './projection.js';

/** Keeps the compiler from dropping the reads of `prefetch`. */
const sink = new Float64Array(1);

/**
 * One generation of a table's rows. A slot holds one version of one row and never changes: an update kills a slot
 * and appends another. So an old diff reads its own slots, an index only has to learn of new ones, and a rollback
 * only flips `live` bits. Compaction starts a new store and leaves this one to whoever still holds it.
 */
export class Store {
  readonly fields: Fields;
  readonly columns: readonly StoredColumn[];
  /** The caller's own rows, in a table made by `indexRows`. */
  readonly objects: AnyRow[] | undefined;
  readonly lineage: Lineage;
  /** Slots, dead ones included. */
  length = 0;
  /** Live slots. */
  size = 0;
  live: Bits = NO_SLOTS;
  /** Rises with each change of `live`. */
  version = 0;
  /** How many compactions led to this store. */
  generation = 0;
  /** Once it is compacted, each slot's number in the next generation, or -1. */
  movedTo: Slots = NO_SLOTS;
  /** Kept here by `Projection.of`. */
  wholeRows: Projection | undefined = undefined;
  readonly selections: Map<string, Projection> = new Map();
  /** The words of `live` that changed since the graph last reset their count, which is -1 when too many did. */
  touched: Int32Array = NO_SLOTS;
  touchedCount = -1;
  private readonly vectors: readonly NumberVector[];

  constructor(
    fields: Fields,
    objects: AnyRow[] | undefined,
    columns: readonly StoredColumn[] = fields.all.map(emptyColumn),
    lineage: Lineage = new Lineage(),
  ) {
    this.fields = fields;
    this.objects = objects;
    this.columns = columns;
    this.vectors = vectorsOf(columns);
    this.lineage = lineage;
  }

  get wordCount(): number {
    return wordsFor(this.length);
  }

  /** The caller knows the kind from the field's family. */
  column<C extends StoredColumn = StoredColumn>(field: Field): C {
    return this.columns[field.index] as C;
  }

  isLive(slot: number): boolean {
    return has(this.live, slot);
  }

  /** The sets to intersect for the live rows that are in all of `sets`. */
  withLive(sets: readonly Bits[]): readonly Bits[] {
    return this.size === this.length && sets.length > 0 ? sets : [...sets, this.live];
  }

  /** Reads a slot's numbers and codes in one go, so that their cache misses overlap and the real reads find them. */
  prefetch(slot: number): void {
    let sum = 0;
    for (const { data } of this.vectors) sum += data[slot];
    sink[0] = sum + this.lineage.homeOf(slot);
  }

  cellsOf(slot: number): Cell[] {
    return this.columns.map((column) => column.cell(slot));
  }

  /** What identifies a row across its versions: the key column's cell, or else its serial number. */
  keyCell(slot: number): Scalar {
    const { key } = this.fields;
    return key ? (this.columns[key.index].cell(slot) as Scalar) : this.lineage.serialOf(slot);
  }

  /** Makes room for the rows and a few more, so that the writes after a load do not copy every column. */
  reserve(rows: number): void {
    checkLimit('rows', rows, 'rows');
    const length = this.length + rows + (rows >> 8);
    for (const column of this.columns) column.reserve(length);
    this.live = grown(this.live, wordsFor(length));
  }

  /** Adds a live row, last in insertion order unless it succeeds the dead slot `predecessor`, whose cells fill any gaps. */
  append(cells: readonly (Cell | undefined)[], object?: AnyRow, predecessor = -1): void {
    checkLimit('rows', this.size + 1, 'rows');
    const { columns } = this;
    const slot = this.length++;
    for (let i = 0; i < columns.length; i++) {
      const cell = cells[i];
      if (cell === undefined) columns[i].repeat(predecessor);
      else columns[i].push(cell);
    }
    this.objects?.push(object!);
    if (predecessor >= 0) this.lineage.succeed(predecessor, slot);
    this.live = grown(this.live, this.wordCount);
    this.flip(slot, 1);
  }

  /** Adds `count` live rows, given as a list of cells per field. */
  appendColumns(cells: readonly ArrayLike<Cell>[], count: number, objects: readonly AnyRow[] = []): void {
    checkLimit('rows', this.size + count, 'rows');
    this.columns.forEach((column, i) => column.pushAll(cells[i], count));
    if (this.objects) for (let i = 0; i < count; i++) this.objects.push(objects[i]);
    this.adopt(count);
  }

  /** Makes live rows of the next `count` slots, whose cells the columns already hold. */
  adopt(count: number): void {
    const first = this.length;
    const live = (this.live = grown(this.live, wordsFor(first + count)));
    if (count < 64) {
      while (this.length < first + count) this.flip(this.length++, 1);
      return;
    }
    const before = live[first >> 5];
    fillSlots(live, first, first + count);
    live[first >> 5] |= before;
    this.length += count;
    this.size += count;
    this.version++;
    this.touchedCount = -1;
  }

  kill(slot: number): void {
    this.flip(slot, -1);
  }

  killAll(slots: Slots): void {
    toggleAll(this.live, slots);
    this.size -= slots.length;
    this.version++;
    this.touchedCount = -1;
  }

  revive(slot: number): void {
    this.flip(slot, 1);
    this.lineage.restore(slot);
  }

  /** A new store of the live rows, in insertion order. */
  compacted(): Store {
    const slots = this.liveSlots();
    const store = new Store(
      this.fields,
      this.objects && Array.from(slots, (slot) => this.objects![slot]),
      this.columns.map((column) => column.pick(slots)),
      this.lineage.pick(slots, this.length),
    );
    store.adopt(slots.length);
    store.generation = this.generation + 1;
    this.movedTo = new Int32Array(this.length).fill(-1);
    for (let i = 0; i < slots.length; i++) this.movedTo[slots[i]] = i;
    return store;
  }

  /** In insertion order. */
  liveSlots(): Slots {
    const { lineage, live } = this;
    if (lineage.isPlain) return slotsOf(live, 0, this.wordCount);
    const slots = new Int32Array(this.size);
    for (let home = 0, at = 0; home < this.length; home++) {
      const slot = lineage.latestAt(home);
      if (slot >= 0 && has(live, slot)) slots[at++] = slot;
    }
    return slots;
  }

  private flip(slot: number, growth: number): void {
    toggle(this.live, slot);
    this.size += growth;
    this.version++;
    const count = this.touchedCount;
    if (count < 0 || (count > 0 && this.touched[count - 1] === slot >> 5)) return;
    (this.touched = grown(this.touched, count + 1))[count] = slot >> 5;
    this.touchedCount = count < 16 + (this.length >> 9) ? count + 1 : -1;
  }
}
