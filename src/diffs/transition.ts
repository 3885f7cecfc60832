import { NO_SLOTS, type Slots, slotsOf, wordsFor } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import { type Pairing, pairGenerations, type Pairs, pairVersions } from './pairing.js';
import { orderedSlots, type Snapshot } from './snapshot.js';
import { Step } from './timeline.js';

const NO_PAIRS: Pairs = { before: [], after: [] };

/** What happened between two snapshots of a result, in slots. `added` and `removed` are ascending. */
export interface Transition {
  readonly before: Snapshot | undefined;
  readonly after: Snapshot;
  readonly addedCount: number;
  readonly removedCount: number;
  added(): Slots;
  removed(): Slots;
  readonly updated: Pairs;
  readonly carried: Pairs;
}

function membersOf({ moment }: Snapshot): Slots {
  const bits = moment.rebuild();
  return slotsOf(bits, 0, bits.length);
}

function paired(
  before: Snapshot,
  after: Snapshot,
  { added, removed, updated, carried }: Pairing,
): Transition {
  return {
    before,
    after,
    addedCount: added.length,
    removedCount: removed.length,
    added: () => copyOf(added),
    removed: () => copyOf(removed),
    updated,
    carried,
  };
}

/** `step` saves comparing the two, where it is known. */
export function transitionOf(before: Snapshot | undefined, after: Snapshot, step?: Step): Transition {
  if (!before) {
    return {
      before,
      after,
      addedCount: after.size,
      removedCount: 0,
      added: () => membersOf(after),
      removed: () => NO_SLOTS,
      updated: NO_PAIRS,
      carried: NO_PAIRS,
    };
  }
  const [was, is] = [before.projection, after.projection];
  if (was.store !== is.store)
    return paired(before, after, pairGenerations(was, before.moment.rebuild(), is, after.moment.rebuild()));

  const slots = step ?? new Step(before.moment.rebuild(), after.moment.rebuild(), wordsFor(after.slotCount));
  if (after.slotCount > before.slotCount && slots.added > 0 && slots.removed > 0) {
    return paired(
      before,
      after,
      pairVersions(was, slots.slots('removed'), is, slots.slots('added'), before.slotCount),
    );
  }
  return {
    before,
    after,
    addedCount: slots.added,
    removedCount: slots.removed,
    added: () => slots.slots('added'),
    removed: () => slots.slots('removed'),
    updated: NO_PAIRS,
    carried: NO_PAIRS,
  };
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
  if (!before || addedCount + removedCount + updated.after.length > 0) return true;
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
