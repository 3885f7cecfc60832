import type { Field } from '../schema/field.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { equal } from '../schema/values.js';
import type { Slots } from '../sets/bits.js';
import { prefetch, PREFETCHED } from '../sets/prefetch.js';
import { CodedColumn, NumberColumn, type StoredColumn, vectorsOf } from './columns.js';
import type { NumberVector } from './number-vector.js';
import { objectMaker, type Reader } from './object-maker.js';
import type { Store } from './store.js';

function valueReader(store: Store, field: Field): Reader {
  const column = store.column(field);
  const { decode } = field.column.codec;
  if (decode) {
    return (slot) => {
      const cell = column.cell(slot);
      return cell === null ? null : decode(cell as never);
    };
  }
  // The same call three times, so that each place sees one kind of column and is inlined.
  if (column instanceof NumberColumn) return (slot) => column.cell(slot);
  if (column instanceof CodedColumn) return (slot) => column.cell(slot);
  return (slot) => column.cell(slot);
}

/** Selections differ from query to query, so only so many are kept. */
const MOST_KEPT = 32;

/** Reads a store's slots as rows: the selected columns, or else whole rows or the caller's own objects. */
export class Projection {
  readonly store: Store;
  readonly row: Reader<AnyRow>;
  private readonly key: Reader;
  private readonly columns: readonly StoredColumn[];
  private readonly vectors: readonly NumberVector[];
  /** The caller's own rows, where those are the results. */
  readonly objects: readonly AnyRow[] | undefined;

  private constructor(store: Store, select: readonly string[] | undefined) {
    const objects = select ? undefined : store.objects;
    this.store = store;
    this.objects = objects;
    this.key = store.fields.key ? valueReader(store, store.fields.key) : (slot) => store.keyCell(slot);
    const fields = select ? select.map((name) => store.fields.get(name)) : store.fields.all;
    this.columns = fields.map((field) => store.column(field));
    this.vectors = vectorsOf(this.columns);
    this.row = objects
      ? (slot) => objects[slot]
      : objectMaker(
          fields.map((field) => field.name),
          fields.map((field) => valueReader(store, field)),
        );
  }

  static of(store: Store, select?: readonly string[]): Projection {
    if (!select) return (store.wholeRows ??= new Projection(store, undefined));
    const key = JSON.stringify(select);
    if (!store.selections.has(key)) {
      if (store.selections.size === MOST_KEPT) store.selections.clear();
      store.selections.set(key, new Projection(store, select));
    }
    return store.selections.get(key)!;
  }

  rows(slots: Slots): AnyRow[] {
    const { objects } = this;
    const rows = new Array<AnyRow>(slots.length);
    if (objects) for (let i = 0; i < slots.length; i++) rows[i] = objects[slots[i]];
    else {
      const { row } = this;
      for (let i = 0; i < slots.length; i++) {
        if (i % PREFETCHED === 0 && slots.length > 8) this.prefetch(slots.subarray(i, i + PREFETCHED));
        rows[i] = row(slots[i]);
      }
    }
    return rows;
  }

  *lazyRows(slots: Iterable<number>): Iterator<AnyRow> {
    for (const slot of slots) yield this.row(slot);
  }

  keys(slots: Slots): unknown[] {
    return mapSlots(slots, this.key);
  }

  column(name: string, slots: Slots): ArrayLike<unknown> {
    const { store, objects } = this;
    if (objects && !store.fields.find(name) && slots.some((slot) => name in objects[slot])) {
      return mapSlots(slots, (slot) => objects[slot][name]);
    }
    const field = store.fields.get(name);
    if (field.family !== 'number') return mapSlots(slots, valueReader(store, field));
    return store.column<NumberColumn>(field).vector.gather(slots, new Float64Array(slots.length));
  }

  private prefetch(slots: Slots): void {
    if (Math.abs(slots[slots.length - 1] - slots[0]) < 8 * slots.length) return;
    for (const { data } of this.vectors) prefetch(data, slots);
  }

  /** Whether a row reads the same here as one does in another projection of the same columns. */
  sameRow(slot: number, other: Projection, otherSlot: number): boolean {
    const { columns } = this;
    for (let i = 0; i < columns.length; i++)
      if (!columns[i].matches(slot, other.columns[i] as never, otherSlot)) return false;
    return !this.objects || equal(this.objects[slot], other.objects![otherSlot]);
  }
}

export function mapSlots<T>(slots: ArrayLike<number>, read: Reader<T>): T[] {
  const values = new Array<T>(slots.length);
  for (let i = 0; i < slots.length; i++) values[i] = read(slots[i]);
  return values;
}
