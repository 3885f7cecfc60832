import { grown, mergeSorted, partitionPoint } from '../sets/arrays.js';
import { NO_SLOTS, type Slots } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import { radixSort } from '../sets/radix-sort.js';
import { NumberVector } from './number-vector.js';

/**
 * Ties the versions of a row together. A row's *home* is the slot of its first version, and homes are in insertion
 * order. It takes no memory until a row is updated or the store compacted.
 */
export class Lineage {
  /** At a home, the latest version, or 0 if that is the home itself. At a later version, `~home`. */
  private links: Int32Array = NO_SLOTS;
  /** The slots below this are homes. */
  private firstSuccessor = Infinity;
  /** The serial numbers of the rows that compaction carried over. Later ones follow from their homes. */
  private readonly carried: NumberVector;
  private readonly nextSerial: number;

  constructor(carried: NumberVector = new NumberVector(), nextSerial = 0) {
    this.carried = carried;
    this.nextSerial = nextSerial;
  }

  /** Whether slot order is insertion order. */
  get isPlain(): boolean {
    return this.links.length === 0;
  }

  homeOf(slot: number): number {
    return slot < this.links.length && this.links[slot] < 0 ? ~this.links[slot] : slot;
  }

  /** The latest version of the row whose home this is; -1 if the slot is no home. */
  latestAt(home: number): number {
    const link = home < this.links.length ? this.links[home] : 0;
    return link === 0 ? home : Math.max(link, -1);
  }

  succeed(predecessor: number, slot: number): void {
    const home = this.homeOf(predecessor);
    this.links = grown(this.links, slot + 1);
    this.links[home] = slot;
    this.links[slot] = ~home;
    this.firstSuccessor = Math.min(this.firstSuccessor, slot);
  }

  /** Makes a slot its row's latest version again. */
  restore(slot: number): void {
    const home = this.homeOf(slot);
    if (home < this.links.length) this.links[home] = home === slot ? 0 : slot;
  }

  serialOf(slot: number): number {
    const home = this.homeOf(slot);
    const { length } = this.carried;
    return home < length ? this.carried.get(home) : this.nextSerial + home - length;
  }

  /** The latest version of the row with this serial number among `slotCount` slots, or -1. */
  slotOfSerial(serial: number, slotCount: number): number {
    const { carried, nextSerial } = this;
    const home =
      serial >= nextSerial
        ? serial - nextSerial + carried.length
        : partitionPoint(0, carried.length, (position) => carried.get(position) < serial);
    return Number.isInteger(home) && home < slotCount && this.serialOf(home) === serial
      ? this.latestAt(home)
      : -1;
  }

  /** Takes slots in ascending order, and may overwrite them. */
  inInsertionOrder(slots: Slots): Slots {
    if (this.isPlain || slots.length < 2) return slots;
    const moved: number[] = [];
    let atHome = partitionPoint(0, slots.length, (i) => slots[i] < this.firstSuccessor);
    for (let i = atHome; i < slots.length; i++) {
      if (this.homeOf(slots[i]) === slots[i]) slots[atHome++] = slots[i];
      else moved.push(slots[i]);
    }
    if (moved.length === 0) return slots;
    const homes = new Float64Array(moved.length);
    for (let i = 0; i < moved.length; i++) homes[i] = this.homeOf(moved[i]);
    const byHome = radixSort(copyOf(moved), homes);
    return mergeSorted(slots.subarray(0, atHome), byHome, (a, b) => this.homeOf(a) - this.homeOf(b));
  }

  /** The lineage of a store made of `slots`, out of `slotCount`. */
  pick(slots: Slots, slotCount: number): Lineage {
    const carried = new NumberVector();
    carried.reserve(slots.length);
    for (let i = 0; i < slots.length; i++) carried.push(this.serialOf(slots[i]));
    return new Lineage(carried, this.nextSerial + slotCount - this.carried.length);
  }
}
