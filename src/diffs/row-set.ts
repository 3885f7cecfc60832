import type { RowSet } from '../query/results.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Slots } from '../sets/bits.js';
import type { Projection } from '../storage/projection.js';

/** Rows of a store, whose slots are found in a `Source` when they are first needed. */
export class SlotRows<Source = any> implements RowSet<AnyRow> {
  readonly size: number;
  readonly #projection: Projection;
  readonly #source: Source;
  #slots: Slots | ((source: Source) => Slots);

  constructor(projection: Projection, size: number, source: Source, find: (source: Source) => Slots) {
    this.size = size;
    this.#projection = projection;
    this.#source = source;
    this.#slots = find;
  }

  static slotsOf(rows: SlotRows): Slots {
    if (typeof rows.#slots === 'function') rows.#slots = rows.#slots(rows.#source);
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
