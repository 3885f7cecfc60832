import { NO_SLOTS, type Slots, slotsOf, wordsFor } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import { type Pairing, pairGenerations, type Pairs, pairVersions } from './pairing.js';
import { orderedSlots, type Snapshot } from './snapshot.js';
import { Step } from './timeline.js';

const NO_PAIRS: Pairs = { before: [], after: [] };

/** What happened between two snapshots of a result, in slots. */
export class Transition {
  readonly before: Snapshot | undefined;
  readonly after: Snapshot;
  readonly addedCount: number;
  readonly removedCount: number;
  readonly updated: Pairs = NO_PAIRS;
  readonly carried: Pairs = NO_PAIRS;
  private readonly change: Step | Pairing | undefined;

  /** `step` saves comparing the two, where it is known. */
  constructor(before: Snapshot | undefined, after: Snapshot, step?: Step) {
    const change = (this.change = before && changeBetween(before, after, step));
    this.before = before;
    this.after = after;
    if (!change || change instanceof Step) {
      this.addedCount = change ? change.added : after.size;
      this.removedCount = change ? change.removed : 0;
    } else {
      this.addedCount = change.added.length;
      this.removedCount = change.removed.length;
      this.updated = change.updated;
      this.carried = change.carried;
    }
  }

  /** A new list, ascending. */
  slots(which: 'added' | 'removed'): Slots {
    const { change } = this;
    if (change) return change instanceof Step ? change.slots(which) : copyOf(change[which]);
    if (which === 'removed') return NO_SLOTS;
    const bits = this.after.moment.rebuild();
    return slotsOf(bits, 0, bits.length);
  }
}

function changeBetween(before: Snapshot, after: Snapshot, known: Step | undefined): Step | Pairing {
  const was = before.projection;
  const is = after.projection;
  if (was.store !== is.store)
    return pairGenerations(was, before.moment.rebuild(), is, after.moment.rebuild());
  const step = known ?? new Step(before.moment.rebuild(), after.moment.rebuild(), wordsFor(after.slotCount));
  const mayHoldUpdates = after.slotCount > before.slotCount && step.added > 0 && step.removed > 0;
  return mayHoldUpdates
    ? pairVersions(was, step.slots('removed'), is, step.slots('added'), before.slotCount)
    : step;
}

/** Whether a subscriber could tell the two snapshots apart. */
export function isVisible({
  before,
  after,
  addedCount,
  removedCount,
  updated,
  carried,
}: Transition): boolean {
  return (
    !before || addedCount + removedCount + updated.after.length > 0 || isReordered(before, after, carried)
  );
}

function isReordered(before: Snapshot, after: Snapshot, carried: Pairs): boolean {
  const [was, is] = [before.projection.store, after.projection.store];
  const keepsItsPlace = (slot: number, i: number): boolean =>
    was.lineage.serialOf(slot) === is.lineage.serialOf(carried.after[i]) &&
    after.ordering.keys.every(
      ({ field }) => was.column(field).cell(slot) === is.column(field).cell(carried.after[i]),
    );
  if (before.ordering.sameAs(after.ordering) && carried.before.every(keepsItsPlace)) return false;
  const next = orderedSlots(after);
  return orderedSlots(before).some((slot, i) => was.keyCell(slot) !== is.keyCell(next[i]));
}

/** Whether a subscriber could tell the first rows of two windows apart. */
export function hasNewFirst({ before, after }: Transition): boolean {
  if (!before?.size || !after.size) return before?.size !== after.size;
  return !before.projection.sameRow(before.window![0], after.projection, after.window![0]);
}
