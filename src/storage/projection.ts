import type { Field } from '../schema/field.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { equal } from '../schema/values.js';
import type { Slots } from '../sets/bits.js';
import { CodedColumn, NumberColumn } from './columns.js';
import type { Store } from './store.js';

type Reader<T = unknown> = (slot: number) => T;

function valueReader(store: Store, field: Field): Reader {
  const column = store.column(field);
  if (field.column.codec.decode) return (slot) => field.decode(column.cell(slot));
  // The same call three times, so that each place sees one kind of column and is inlined.
  if (column instanceof NumberColumn) return (slot) => column.cell(slot);
  if (column instanceof CodedColumn) return (slot) => column.cell(slot);
  return (slot) => column.cell(slot);
}

function rowReader(store: Store, fields: readonly Field[]): Reader<AnyRow> {
  const names = fields.map((field) => field.name);
  const readers = fields.map((field) => valueReader(store, field));
  // Copying a blank gives every row one shape, and makes `__proto__` an ordinary property.
  const blank: AnyRow = Object.fromEntries(names.map((name) => [name, null]));
  return (slot) => {
    const row = { ...blank };
    for (let i = 0; i < names.length; i++) row[names[i]] = readers[i](slot);
    return row;
  };
}

const wholeRows = new WeakMap<Store, Projection>();

/** Reads a store's slots as rows: the selected columns, or else whole rows or the caller's own objects. */
export class Projection {
  readonly store: Store;
  readonly row: Reader<AnyRow>;
  private readonly fields: readonly Field[];
  private readonly objects: readonly AnyRow[] | undefined;

  private constructor(store: Store, select: readonly string[] | undefined) {
    const objects = select ? undefined : store.objects;
    this.store = store;
    this.objects = objects;
    this.fields = select ? select.map((name) => store.fields.get(name)) : store.fields.all;
    this.row = objects ? (slot) => objects[slot] : rowReader(store, this.fields);
  }

  static of(store: Store, select?: readonly string[]): Projection {
    if (select) return new Projection(store, select);
    if (!wholeRows.has(store)) wholeRows.set(store, new Projection(store, undefined));
    return wholeRows.get(store)!;
  }

  get isOwnObjects(): boolean {
    return this.objects !== undefined;
  }

  rows(slots: Slots): AnyRow[] {
    const { objects } = this;
    if (!objects) return mapSlots(slots, this.row);
    const rows = new Array<AnyRow>(slots.length);
    for (let i = 0; i < slots.length; i++) rows[i] = objects[slots[i]];
    return rows;
  }

  keys(slots: Slots): unknown[] {
    const { key } = this.store.fields;
    return mapSlots(slots, key ? valueReader(this.store, key) : (slot) => this.store.keyCell(slot));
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

  /** Whether a row reads the same here as one does in another projection of the same columns. */
  sameRow(slot: number, other: Projection, otherSlot: number): boolean {
    for (const { index } of this.fields) {
      if (!equal(this.store.columns[index].cell(slot), other.store.columns[index].cell(otherSlot)))
        return false;
    }
    return !this.objects || equal(this.objects[slot], other.objects![otherSlot]);
  }
}

export function mapSlots<T>(slots: Slots, read: Reader<T>): T[] {
  const values = new Array<T>(slots.length);
  for (let i = 0; i < slots.length; i++) values[i] = read(slots[i]);
  return values;
}
