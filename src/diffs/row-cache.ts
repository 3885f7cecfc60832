import type { AnyRow } from '../schema/row-encoder.js';
import { type Bits, has, NO_SLOTS, type Slots } from '../sets/bits.js';
import { newInts } from '../sets/pool.js';
import { orderedSlots } from './snapshot.js';
import type { Transition } from './transition.js';

/** The row objects of a live result, so that a row that has not changed stays the same object. */
export class RowCache {
  private slots: Slots = NO_SLOTS;
  private rows: AnyRow[] = [];

  /** The array stays the cache's own, and must not be changed. Give it each transition as it happens. */
  rowsAfter(transition: Transition): AnyRow[] {
    const { before, after, carried } = transition;
    const { projection } = after;
    const slots = orderedSlots(after);
    if (projection.objects) return projection.rows(slots);
    if (!before) return (this.rows = projection.rows((this.slots = slots)));

    const rows = new Array<AnyRow>(slots.length);
    const isInStep = before.projection === projection && before.ordering === after.ordering;
    let gaps = isInStep
      ? this.keepInOrder(rows, slots, after.moment.bits!)
      : Array.from(slots, (_, at) => at);
    if (!isInStep || carried.after.length > 0) {
      const known = this.byNewSlot(transition, isInStep);
      gaps = gaps.filter((at) => !(rows[at] = known.get(slots[at])!));
    }
    const wanted = newInts(gaps.length);
    for (let i = 0; i < wanted.length; i++) wanted[i] = slots[gaps[i]];
    projection.rows(wanted).forEach((row, i) => (rows[gaps[i]] = row));
    this.slots = slots;
    return (this.rows = rows);
  }

  /** Fills in the rows that stay. They keep their order, so one pass pairs them. Returns the places left empty. */
  private keepInOrder(rows: AnyRow[], slots: Slots, members: Bits): number[] {
    const { slots: oldSlots, rows: oldRows } = this;
    const gaps: number[] = [];
    let old = 0;
    for (let i = 0; i < slots.length; i++) {
      while (old < oldSlots.length && oldSlots[old] !== slots[i] && !has(members, oldSlots[old])) old++;
      if (old < oldSlots.length && oldSlots[old] === slots[i]) rows[i] = oldRows[old++];
      else gaps.push(i);
    }
    return gaps;
  }

  /** The old rows by the slots that they now have. `isInStep` leaves out those that have kept theirs. */
  private byNewSlot({ before, after, carried }: Transition, isInStep: boolean): Map<number, AnyRow> {
    const old = new Map<number, AnyRow>();
    this.slots.forEach((slot, i) => {
      if (!isInStep || !has(after.moment.bits!, slot)) old.set(slot, this.rows[i]);
    });
    const known = before!.projection === after.projection ? old : new Map<number, AnyRow>();
    carried.after.forEach((slot, i) => known.set(slot, old.get(carried.before[i])!));
    return known;
  }
}
