import type { RowSet } from '../query/results.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Slots } from '../sets/bits.js';
import type { Projection } from '../storage/projection.js';

/** Rows of a store, whose slots are worked out when they are first needed. */
export class SlotRows implements RowSet<AnyRow> {
  readonly size: number;
  readonly #projection: Projection;
  #slots: Slots | (() => Slots);

  constructor(projection: Projection, size: number, slots: Slots | (() => Slots)) {
    this.size = size;
    this.#projection = projection;
    this.#slots = slots;
  }

  static slotsOf(rows: SlotRows): Slots {
    if (typeof rows.#slots === 'function') rows.#slots = rows.#slots();
    return rows.#slots;
  }

  [Symbol.iterator](): Iterator<AnyRow> {
    // A generator takes longer to start than a few rows take to make.
    return this.size < 8 ? this.toArray().values() : this.#projection.lazyRows(SlotRows.slotsOf(this));
  }

  toArray(): AnyRow[] {
    return this.size > 0 ? this.#projection.rows(SlotRows.slotsOf(this)) : [];
  }

  keys(): unknown[] {
    return this.size > 0 ? this.#projection.keys(SlotRows.slotsOf(this)) : [];
  }

  column(name: string): ArrayLike<any> {
    return this.#projection.column(name, SlotRows.slotsOf(this));
  }
}
