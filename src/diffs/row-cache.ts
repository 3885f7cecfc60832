import type { AnyRow } from '../schema/row-encoder.js';
import { has, NO_SLOTS, type Slots } from '../sets/bits.js';
import { newInts } from '../sets/pool.js';
import { orderedSlots } from './snapshot.js';
import type { Transition } from './transition.js';

/** The row objects of a live result, so that a row that has not changed stays the same object. */
export class RowCache {
  private slots: Slots = NO_SLOTS;
  private rows: AnyRow[] = [];

  /** The array stays the cache's own, and must not be changed. Give it each transition as it happens. */
  rowsAfter({ before, after, carried }: Transition): AnyRow[] {
    const { projection, ordering, moment } = after;
    const slots = orderedSlots(after);
    if (projection.objects) return projection.rows(slots);

    const { slots: oldSlots, rows: oldRows } = this;
    const isSameStore = before?.projection === projection;
    const rows = new Array<AnyRow>(slots.length);
    const gaps: number[] = [];
    // Rows that stay keep their order, so one pass pairs them. Only those that moved need looking up.
    const isInStep = isSameStore && before.ordering === ordering;
    const moved = !isInStep || carried.after.length > 0 ? new Map<number, AnyRow>() : undefined;
    const members = moment.bits!;
    let old = 0;
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      for (
        ;
        old < oldSlots.length && !(isInStep && (oldSlots[old] === slot || has(members, oldSlots[old])));
        old++
      ) {
        moved?.set(oldSlots[old], oldRows[old]);
      }
      if (old < oldSlots.length && oldSlots[old] === slot) rows[i] = oldRows[old++];
      else gaps.push(i);
    }

    let unknown = gaps;
    if (moved) {
      for (; old < oldSlots.length; old++) moved.set(oldSlots[old], oldRows[old]);
      const bySlot = isSameStore ? moved : new Map<number, AnyRow>();
      carried.after.forEach((slot, i) => bySlot.set(slot, moved.get(carried.before[i])!));
      unknown = gaps.filter((at) => !(rows[at] = bySlot.get(slots[at])!));
    }
    const wanted = newInts(unknown.length);
    for (let i = 0; i < wanted.length; i++) wanted[i] = slots[unknown[i]];
    projection.rows(wanted).forEach((row, i) => (rows[unknown[i]] = row));
    this.slots = slots;
    return (this.rows = rows);
  }
}
