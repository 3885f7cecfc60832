import type { Field } from '../schema/field.js';
import type { Scalar } from '../schema/values.js';
import { partitionPoint } from '../sets/arrays.js';
import { NO_SLOTS } from '../sets/bits.js';
import { gather } from '../sets/kernels.js';
import { prefetch, PREFETCHED } from '../sets/prefetch.js';
import { CodedColumn, type ScalarColumn } from '../storage/columns.js';
import { hashOf } from '../storage/hash.js';
import type { NumberVector } from '../storage/number-vector.js';
import type { Store } from '../storage/store.js';

const ahead = new Int32Array(PREFETCHED);

/**
 * Finds the live slot with a value. While values only rise, as counters and the codes of new strings do, the column
 * is its own index. The slots after that run go into a hash table, which holds one slot for each value. Either may
 * name an old version of a row, and leads on to its latest, so an update that keeps the value adds nothing.
 */
export class UniqueIndex {
  readonly field: Field;
  private readonly store: Store;
  private readonly column: ScalarColumn;
  private readonly vector: NumberVector;
  /** The slots below this have strictly rising values. */
  private rising = 0;
  /** The slots below this are indexed, and those below `admitted` are known to be free of duplicates. */
  private indexed = 0;
  private admitted: number;
  /** Open addressing, holding `slot + 1`. */
  private places: Int32Array = NO_SLOTS;
  private used = 0;

  constructor(store: Store, field: Field, admitted: number) {
    this.field = field;
    this.store = store;
    this.column = store.column(field);
    this.vector = this.column.vector;
    this.admitted = admitted;
  }

  /** The live slot with this cell, or -1. It misses values that have yet to be admitted. */
  find(cell: Scalar): number {
    if (this.indexed < this.admitted) this.indexUpTo(this.admitted);
    const value = this.column instanceof CodedColumn ? this.column.dictionary.find(cell) : (cell as number);
    const slot = this.slotOf(value);
    // Whoever looks a row up is about to read it.
    if (slot >= 0) this.store.prefetch(slot);
    return slot;
  }

  /**
   * Admits the slots appended since the last call. Returns the first whose value is taken, or -1.
   * `areUnchanged` says that each has the value of the version before it.
   */
  admit(areUnchanged: boolean): number {
    if (areUnchanged) {
      if (this.indexed === this.admitted) this.indexed = this.store.length;
      this.admitted = this.store.length;
      return -1;
    }
    const duplicate = this.indexUpTo(this.store.length);
    this.admitted = this.indexed;
    return duplicate;
  }

  /** Call it for a slot that lives again after a rollback. */
  restore(slot: number): void {
    if (slot >= this.rising && slot < this.indexed && !this.isMissing(slot)) this.put(slot);
  }

  /** Frees the hash table until it is needed again. */
  shed(): void {
    this.indexed = this.rising;
    this.places = NO_SLOTS;
    this.used = 0;
  }

  private indexUpTo(end: number): number {
    if (this.indexed === this.rising) this.indexed = this.rising = this.endOfRise(end);
    for (; this.indexed < end; this.indexed++) {
      const slot = this.indexed;
      if (slot % PREFETCHED === 0 && slot + PREFETCHED <= end) this.prefetchFrom(slot);
      if (this.isMissing(slot) || !this.store.isLive(slot)) continue;
      if (slot >= this.admitted) {
        const value = this.vector.get(slot);
        const hashed = this.latestWith(value, this.searchHashed(value));
        const rising = this.latestWith(value, this.searchRising(value));
        if ((hashed >= 0 && hashed !== slot) || (rising >= 0 && rising !== slot)) return slot;
        if (hashed === slot || rising === slot) continue;
      }
      if (this.used * 2 >= this.places.length) this.rehash(this.used + end - slot);
      this.put(slot);
    }
    return -1;
  }

  private prefetchFrom(first: number): void {
    const { places, vector } = this;
    if (this.used === 0) return;
    for (let i = 0; i < PREFETCHED; i++) ahead[i] = hashOf(vector.get(first + i)) & (places.length - 1);
    gather(places, ahead, ahead);
    for (let i = 0; i < PREFETCHED; i++) ahead[i] = Math.max(0, ahead[i] - 1);
    prefetch(vector.data, ahead);
  }

  private endOfRise(end: number): number {
    const { data, width } = this.vector;
    let slot = this.rising;
    if (slot === 0 && end > 0 && !this.isMissing(0)) slot = 1;
    while (slot > 0 && slot < end && data[slot] > data[slot - 1] && data[slot] !== width.missing) slot++;
    return slot;
  }

  private isMissing(slot: number): boolean {
    return this.column.cell(slot) === null;
  }

  private slotOf(value: number): number {
    const slot = this.latestWith(value, this.searchHashed(value));
    return slot >= 0 ? slot : this.latestWith(value, this.searchRising(value));
  }

  /** The live version of a slot's row, if it still has the slot's value; otherwise -1. */
  private latestWith(value: number, slot: number): number {
    const { store } = this;
    if (slot < 0 || store.isLive(slot)) return slot;
    const latest = store.lineage.latestAt(store.lineage.homeOf(slot));
    return store.isLive(latest) && this.vector.get(latest) === value ? latest : -1;
  }

  private searchHashed(value: number): number {
    return this.used > 0 ? this.places[this.placeOf(value)] - 1 : -1;
  }

  private searchRising(value: number): number {
    const { vector, rising } = this;
    if (rising === 0) return -1;
    const first = vector.get(0);
    const last = vector.get(rising - 1);
    if (!(value >= first && value <= last)) return -1;
    // The guess is exact for a counter, and near for a counter with gaps.
    const guess = Math.min(rising - 1, Math.round(((value - first) / (last - first)) * (rising - 1)) || 0);
    return vector.get(guess) === value ? guess : this.searchAround(guess, value);
  }

  private searchAround(guess: number, value: number): number {
    const { vector, rising } = this;
    let reach = 4;
    const low = (): number => Math.max(0, guess - reach);
    const high = (): number => Math.min(rising - 1, guess + reach);
    while (vector.get(low()) > value || vector.get(high()) < value) reach *= 8;
    const slot = partitionPoint(low(), high(), (position) => vector.get(position) < value);
    return vector.get(slot) === value ? slot : -1;
  }

  private placeOf(value: number): number {
    const { places, vector } = this;
    const mask = places.length - 1;
    let place = hashOf(value) & mask;
    while (places[place] !== 0 && vector.get(places[place] - 1) !== value) place = (place + 1) & mask;
    return place;
  }

  private put(slot: number): void {
    if (this.used * 2 >= this.places.length) this.rehash(this.used + 1);
    const place = this.placeOf(this.vector.get(slot));
    if (this.places[place] === 0) this.used++;
    this.places[place] = slot + 1;
  }

  private rehash(capacity: number): void {
    const old = this.places;
    this.places = new Int32Array(2 ** Math.ceil(Math.log2(Math.max(16, capacity * 2 + 1))));
    for (const entry of old) if (entry !== 0) this.places[this.placeOf(this.vector.get(entry - 1))] = entry;
  }
}
