import type { Scalar } from '../schema/values.js';
import { partitionPoint } from '../sets/arrays.js';
import { PREFETCHED } from '../sets/prefetch.js';
import { CodedColumn, type ScalarColumn } from '../storage/columns.js';
import type { NumberVector } from '../storage/number-vector.js';
import type { Store } from '../storage/store.js';
import { SlotTable } from './slot-table.js';

/** So many searches only scan the backlog. Each later one also hashes a slice of it. */
const FREE_SCANS = 4;
const SLICES = 32;

/**
 * Finds the live slot with a value. While values only rise, as counters and the codes of new strings do, the column
 * is its own index. The slots after that run go into a hash table; those of a load or a compaction wait in a
 * *backlog* until searches show a need. All three may name an old version of a row, and lead on to its latest, so an
 * update that keeps the value adds nothing.
 */
export class UniqueIndex {
  private readonly store: Store;
  private readonly column: ScalarColumn;
  private readonly vector: NumberVector;
  private hashed!: SlotTable;
  /** The slots below this have strictly rising values. */
  private rising = 0;
  /** The slots below this are known to be free of duplicates. */
  private admitted: number;
  /** The backlog is the slots `[waiting, backlogEnd)`, whose values all differ. */
  private waiting = 0;
  private backlogEnd = 0;
  private scans = 0;

  /** The first `admitted` slots must all have different values. */
  constructor(store: Store, column: ScalarColumn, admitted: number) {
    this.store = store;
    this.column = column;
    this.vector = column.vector;
    this.admitted = admitted;
    this.rising = this.endOfRise(admitted);
    this.shed();
  }

  /** The live slot with this cell, or -1. It misses values that have yet to be admitted. */
  find(cell: Scalar): number {
    const value = this.column instanceof CodedColumn ? this.column.dictionary.find(cell) : (cell as number);
    let slot = this.latestWith(value, this.hashed.get(value));
    if (slot < 0) slot = this.latestWith(value, this.searchRising(value));
    if (slot < 0) slot = this.latestWith(value, this.searchBacklog(value));
    // Whoever looks a row up is about to read it.
    if (slot >= 0) this.store.prefetch(slot);
    return slot;
  }

  /**
   * Admits the slots appended since the last call. Returns the first whose value is taken, or -1.
   * `areUnchanged` says that each has the value of the version before it.
   */
  admit(areUnchanged: boolean): number {
    const end = this.store.length;
    if (areUnchanged) this.admitted = end;
    else if (this.admitted === this.rising) this.admitted = this.rising = this.endOfRise(end);
    while (this.admitted < end) {
      const until = Math.min(end, this.admitted + PREFETCHED);
      if (until < end) this.hashed.prefetchFrom(this.admitted);
      if (!this.admitUpTo(until)) return this.admitted;
    }
    return -1;
  }

  /** Call it for a slot that lives again after a rollback. */
  restore(slot: number): void {
    if (slot >= this.rising && slot < this.admitted && !this.column.isMissing(this.vector.get(slot)))
      this.hashed.put(slot);
  }

  /** Frees the hash table until it is needed again. The admitted slots must all have different values. */
  shed(): void {
    this.hashed = new SlotTable(this.vector);
    this.waiting = this.rising;
    this.backlogEnd = this.admitted;
  }

  /** Says whether it got there, and did not stop at a duplicate. */
  private admitUpTo(end: number): boolean {
    for (; this.admitted < end; this.admitted++) {
      const slot = this.admitted;
      const value = this.vector.get(slot);
      if (this.column.isMissing(value) || !this.store.isLive(slot)) continue;
      const hashed = this.latestWith(value, this.hashed.get(value));
      const rising = this.latestWith(value, this.searchRising(value));
      const waiting = this.latestWith(value, this.searchBacklog(value));
      if (isOther(hashed, slot) || isOther(rising, slot) || isOther(waiting, slot)) return false;
      if (hashed === slot || rising === slot || waiting === slot) continue;
      this.hashed.reserve(this.store.length - slot);
      this.hashed.put(slot);
    }
    return true;
  }

  private searchBacklog(value: number): number {
    const { vector, waiting, backlogEnd } = this;
    if (waiting === backlogEnd) return -1;
    const at = vector.data.subarray(waiting, backlogEnd).indexOf(value / vector.unit);
    if (++this.scans > FREE_SCANS) {
      const end = Math.min(backlogEnd, waiting + backlogEnd / SLICES);
      this.hashed.reserve(backlogEnd - waiting);
      while (this.waiting < end) this.hashSome();
    }
    return at >= 0 && vector.get(waiting + at) === value ? waiting + at : -1;
  }

  private hashSome(): void {
    const { hashed, vector, waiting } = this;
    const end = (this.waiting = Math.min(this.backlogEnd, waiting + PREFETCHED));
    if (end < this.backlogEnd) hashed.prefetchFrom(waiting);
    for (let slot = waiting; slot < end; slot++) {
      const value = vector.get(slot);
      // Another row may have taken the value over since.
      if (!this.column.isMissing(value) && this.latestWith(value, hashed.get(value)) < 0) hashed.put(slot);
    }
  }

  private endOfRise(end: number): number {
    const { data, width } = this.vector;
    let slot = this.rising;
    if (slot === 0 && end > 0 && !this.column.isMissing(this.vector.get(0))) slot = 1;
    while (slot > 0 && slot < end && data[slot] > data[slot - 1] && data[slot] !== width.missing) slot++;
    return slot;
  }

  /** The live version of a slot's row, if it still has the slot's value; otherwise -1. */
  private latestWith(value: number, slot: number): number {
    const { store } = this;
    if (slot < 0 || store.isLive(slot)) return slot;
    const latest = store.lineage.latestAt(store.lineage.homeOf(slot));
    return store.isLive(latest) && this.vector.get(latest) === value ? latest : -1;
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
}

function isOther(found: number, slot: number): boolean {
  return found >= 0 && found !== slot;
}
