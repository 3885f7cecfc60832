import type { Diff } from '../query/results.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { filterSlots } from '../sets/arrays.js';
import { has, NO_SLOTS, type Slots, toggle, wordsFor } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import { SlotRows } from './row-set.js';
import { orderedSlots } from './snapshot.js';
import { isVisible, Transition } from './transition.js';

function addedSlots(transition: Transition): Slots {
  return transition.after.ordering.arrange(transition.slots('added'));
}

function removedSlots(transition: Transition): Slots {
  return transition.before?.ordering.arrange(transition.slots('removed')) ?? NO_SLOTS;
}

function updatedSlots({ after, updated }: Transition): Slots {
  return after.ordering.sort(copyOf(updated.after));
}

function previousSlots(diff: LocalDiff): Slots {
  const { before, after } = LocalDiff.transitionOf(diff).updated;
  if (before.length < 2) return copyOf(before);
  const earlier = new Map(after.map((slot, i) => [slot, before[i]]));
  return SlotRows.slotsOf(diff.updated).map((slot) => earlier.get(slot)!);
}

function unchangedSlots(diff: LocalDiff): Slots {
  const transition = LocalDiff.transitionOf(diff);
  const changed = new Int32Array(wordsFor(transition.after.slotCount));
  for (const slots of [transition.slots('added'), transition.updated.after])
    for (const slot of slots) toggle(changed, slot);
  return filterSlots(SlotRows.slotsOf(diff.current), (slot) => !has(changed, slot));
}

/** A diff of a local table. Each of its sets is in the order of the result that it belongs to. */
export class LocalDiff implements Diff<AnyRow> {
  readonly added: SlotRows;
  readonly removed: SlotRows;
  readonly updated: SlotRows;
  readonly previous: SlotRows;
  readonly same: SlotRows;
  readonly current: SlotRows;
  readonly reset: boolean;
  readonly #transition: Transition;

  constructor(transition: Transition) {
    const { after, before = after, addedCount, removedCount, updated } = transition;
    const updates = updated.after.length;
    this.#transition = transition;
    this.reset = !transition.before;
    this.current = new SlotRows(after.projection, after.size, after, orderedSlots);
    this.added = this.reset
      ? this.current
      : new SlotRows(after.projection, addedCount, transition, addedSlots);
    this.removed = new SlotRows(before.projection, removedCount, transition, removedSlots);
    this.updated = new SlotRows(after.projection, updates, transition, updatedSlots);
    this.previous = new SlotRows(before.projection, updates, this, previousSlots);
    this.same = new SlotRows(after.projection, after.size - addedCount - updates, this, unchangedSlots);
  }

  static transitionOf(diff: LocalDiff): Transition {
    return diff.#transition;
  }

  /** The net effect of the run of diffs from this one to `last`; `undefined` if there is none. */
  until(last: LocalDiff): LocalDiff | undefined {
    const transition = new Transition(this.#transition.before, last.#transition.after);
    return isVisible(transition) ? new LocalDiff(transition) : undefined;
  }
}
