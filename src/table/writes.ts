import type { Catalog } from '../indexes/catalog.js';
import { UniqueIndex } from '../indexes/unique-index.js';
import { slotsOfPlan } from '../match/compile.js';
import type { Write } from '../query/backend.js';
import { type Plan, resolve } from '../query/plan.js';
import { guardWrite } from '../query/write-guard.js';
import { onRollback } from '../reactive/batch.js';
import { withCurrentValues } from '../reactive/param.js';
import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { IDENTIFYING } from '../schema/fields.js';
import type { AnyRow, RowEncoder } from '../schema/row-encoder.js';
import type { Scalar } from '../schema/values.js';
import type { Slots } from '../sets/bits.js';
import { STAGE } from '../storage/number-vector.js';
import type { Edit } from './edit.js';

/** The live slot with this cell in a unique column, or -1. */
export function slotBy(catalog: Catalog, column: string, cell: Scalar): number {
  const index = catalog.unique.get(catalog.store.fields.get(column));
  if (index) return index.find(cell);
  return fail(
    'NOT_UNIQUE',
    `Column ${show(column)} is not unique. Declare it so, call createUniqueIndex, or use where.`,
  );
}

function targetsOf(query: Plan): Slots {
  const plan = withCurrentValues((read) => resolve(query, read));
  guardWrite(plan);
  return slotsOfPlan(plan);
}

function refuseRepeat(key: Field, cell: unknown, index: number | undefined): never {
  return fail(
    'DUPLICATE_KEY',
    `Row ${index} repeats the key ${show(key.decode(cell as Scalar))} of column ${key.label}. Give each key once.`,
  );
}

/** Turns one write into the changes of an edit. */
export class Writer {
  private readonly catalog: Catalog;
  private readonly encoder: RowEncoder;
  private readonly edit: Edit;

  constructor(catalog: Catalog, encoder: RowEncoder, edit: Edit) {
    this.catalog = catalog;
    this.encoder = encoder;
    this.edit = edit;
  }

  /** Returns the number of rows affected, for the writes that report one. */
  apply(write: Write): number | void {
    switch (write.op) {
      case 'insert':
        return this.edit.insert(this.encoder.encode(write.row), write.row as AnyRow);
      case 'insertMany':
        return this.insertMany(write.rows);
      case 'upsert':
        return this.upsertMany([write.row], false);
      case 'upsertMany':
        return this.upsertMany(write.rows, true);
      case 'replaceAll':
        return this.replaceAll(write.rows);
      case 'update':
        return this.update(targetsOf(write.plan), write.patch);
      case 'delete':
        return this.delete(targetsOf(write.plan));
      case 'updateBy':
      case 'deleteBy': {
        const slot = slotBy(this.catalog, write.column, write.cell);
        const slots = slot < 0 ? [] : [slot];
        return write.op === 'updateBy' ? this.update(slots, write.patch) : this.delete(slots);
      }
      case 'clear':
        return void this.delete(this.edit.store.liveSlots());
      case 'createUniqueIndex':
        return this.createUniqueIndex(this.edit.store.fields.get(write.column));
    }
  }

  private insertMany(rows: Iterable<unknown>): void {
    const { edit, encoder } = this;
    if (Array.isArray(rows)) return this.insertFrom(rows, 0);
    // Each row is read as it comes, since a generator may hand out one object again and again.
    let index = 0;
    for (const row of rows) edit.insert(encoder.encode(row, index++), row as AnyRow);
  }

  private insertFrom(rows: readonly unknown[], start: number): void {
    const { edit, encoder } = this;
    edit.store.reserve(rows.length - start);
    const buffers: Float64Array[] = [];
    for (let first = start; first < rows.length; first += STAGE) {
      const block = rows.slice(first, first + STAGE) as AnyRow[];
      edit.store.appendColumns(encoder.encodeColumns(block, first, buffers), block.length, block);
    }
  }

  private upsertMany(rows: Iterable<unknown>, isBatch: boolean): void {
    const { edit, encoder, catalog } = this;
    const key =
      edit.store.fields.key ??
      fail('NOT_UNIQUE', 'upsert needs a key column. Declare one with { key: true }.');
    const seen = new Set<unknown>();
    for (const row of rows) {
      const index = isBatch ? seen.size : undefined;
      const cells = encoder.encode(row, index);
      if (seen.size === seen.add(cells[key.index]).size) refuseRepeat(key, cells[key.index], index);
      const slot = catalog.slotOfKey(cells[key.index] as Scalar);
      if (slot < 0) edit.insert(cells, row as AnyRow);
      else edit.replace(slot, cells, row as AnyRow);
    }
  }

  /** Rows stay in their slots for as long as they come in the order that they had. From there on they are new. */
  private replaceAll(rows: Iterable<unknown>): void {
    const { edit, encoder, catalog } = this;
    const { store } = edit;
    const { key } = store.fields;
    const old = store.liveSlots();
    const slotOf = (cell: Scalar, likely: number): number =>
      store.keyCell(likely) === cell ? likely : catalog.slotOfKey(cell);
    let passed = 0;
    let index = 0;
    for (const row of rows) {
      if (passed === old.length && Array.isArray(rows)) return this.insertFrom(rows, index);
      const cells = encoder.encode(row, index++);
      const slot = key && passed < old.length ? slotOf(cells[key.index] as Scalar, old[passed]) : -1;
      while (passed < old.length && old[passed] !== slot) edit.delete(old[passed++]);
      if (passed < old.length) edit.replace(old[passed++], cells, row as AnyRow);
      else edit.insert(cells, row as AnyRow);
    }
    this.delete(old.subarray(passed));
  }

  private update(slots: Slots | number[], patch: unknown): number {
    const { edit, encoder } = this;
    const { store } = edit;
    const cells = encoder.encodePatch(patch);
    const apply = encoder.isEntangled(cells) && encoder.patcher(patch, cells);
    if (!apply) edit.patch = cells;
    if (slots.length > STAGE) store.reserve(slots.length);
    const changes =
      store.objects && Object.entries(patch as AnyRow).filter(([, value]) => value !== undefined);
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      const object = changes && patched(store.objects![slot], changes);
      edit.replace(slot, apply ? apply(store.cellsOf(slot), object) : cells, object);
    }
    return slots.length;
  }

  private delete(slots: Slots | number[]): number {
    this.edit.deleteAll(slots);
    return slots.length;
  }

  /** The edit's own check then finds any duplicates. */
  private createUniqueIndex(field: Field): void {
    const { unique, store } = this.catalog;
    if (unique.has(field.require(IDENTIFYING, 'A unique index'))) return;
    unique.set(field, new UniqueIndex(store, store.column(field), 0));
    onRollback(() => unique.delete(field));
  }
}

/** A shallow copy of a caller's object, of the same class; the object itself if nothing changes. */
function patched(object: AnyRow, changes: readonly [string, unknown][]): AnyRow {
  if (changes.every(([name, value]) => Object.is(object[name], value))) return object;
  const copy = { ...object, ...Object.fromEntries(changes) };
  const prototype = Object.getPrototypeOf(object) as object | null;
  return prototype === Object.prototype ? copy : (Object.setPrototypeOf(copy, prototype) as AnyRow);
}
