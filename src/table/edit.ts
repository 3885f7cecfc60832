import type { Catalog } from '../indexes/catalog.js';
import { fail, show } from '../schema/errors.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Cell } from '../schema/values.js';
import { NO_SLOTS, type Slots } from '../sets/bits.js';
import type { Store } from '../storage/store.js';

/** Past this many rows, a delete goes in one piece, and a first load drops its hash tables until a lookup. */
const BULK = 1024;

/** The cells of a new version that differ from those of the old. */
const changes: (Cell | undefined)[] = [];

/** The changes of one write. They take effect as they are made, are checked at the end, and can be undone. */
export class Edit {
  readonly store: Store;
  /** Set where all changes are this one patch. The unique columns that it leaves alone then need no check. */
  patch: readonly (Cell | undefined)[] | undefined = undefined;
  private readonly catalog: Catalog;
  private readonly firstNew: number;
  private readonly killed: number[] = [];
  private killedLast: Slots = NO_SLOTS;

  constructor(catalog: Catalog) {
    this.catalog = catalog;
    this.store = catalog.store;
    this.firstNew = catalog.store.length;
  }

  insert(cells: readonly Cell[], object: AnyRow | undefined): void {
    this.store.append(cells, object);
  }

  /** Gives a row a new version, which keeps its place in insertion order and the cells that are not given. */
  replace(slot: number, cells: readonly (Cell | undefined)[], object: AnyRow | undefined): void {
    const { store } = this;
    let isSame = !store.objects || store.objects[slot] === object;
    for (let i = 0; i < cells.length; i++) {
      // Comparing a cell is quicker than finding its code again.
      changes[i] = cells[i] === undefined || store.columns[i].holds(slot, cells[i]!) ? undefined : cells[i];
      if (changes[i] !== undefined) isSame = false;
    }
    if (isSame) return;
    this.delete(slot);
    store.append(changes, object, slot);
  }

  delete(slot: number): void {
    this.store.kill(slot);
    this.killed.push(slot);
  }

  /** Takes slots that nothing will overwrite. An edit may do it once, as its last change. */
  deleteAll(slots: Slots | number[]): void {
    if (slots.length > BULK && !Array.isArray(slots)) this.store.killAll((this.killedLast = slots));
    else for (let i = 0; i < slots.length; i++) this.delete(slots[i]);
  }

  /** Checks uniqueness once all changes are made, so that two rows may swap their values. */
  finish(): void {
    const { store, firstNew } = this;
    for (const [field, index] of this.catalog.unique) {
      const slot = index.admit(this.patch !== undefined && this.patch[field.index] === undefined);
      if (slot >= 0) {
        const row =
          store.length - firstNew > 1 && this.killed.length + this.killedLast.length === 0
            ? ` (row ${slot - firstNew})`
            : '';
        const value = show(field.decode(store.column(field).cell(slot)));
        fail(
          'DUPLICATE_KEY',
          `Column ${field.label} is unique, and ${value}${row} is taken. Use another value, or upsert.`,
        );
      }
      if (firstNew === 0 && store.length > BULK) index.shed();
    }
  }

  /** Later edits must have been undone first. */
  undo(): void {
    const { store } = this;
    for (let slot = this.firstNew; slot < store.length; slot++) if (store.isLive(slot)) store.kill(slot);
    for (const slot of [...this.killed, ...this.killedLast]) {
      store.revive(slot);
      for (const index of this.catalog.unique.values()) index.restore(slot);
    }
  }
}
