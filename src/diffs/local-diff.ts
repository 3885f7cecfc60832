import type { Diff } from '../query/results.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { filterSlots } from '../sets/arrays.js';
import { has, toggle, wordsFor } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import { SlotRows } from './row-set.js';
import { orderedSlots } from './snapshot.js';
import { isVisible, type Transition, transitionOf } from './transition.js';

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
    this.current = new SlotRows(after.projection, after.size, () => orderedSlots(after));
    this.added = this.reset
      ? this.current
      : new SlotRows(after.projection, addedCount, () => after.ordering.arrange(transition.added()));
    this.removed = new SlotRows(before.projection, removedCount, () =>
      before.ordering.arrange(transition.removed()),
    );
    this.updated = new SlotRows(after.projection, updates, () => after.ordering.sort(copyOf(updated.after)));
    this.previous = new SlotRows(before.projection, updates, () => {
      if (updates < 2) return copyOf(updated.before);
      const earlier = new Map(updated.after.map((slot, i) => [slot, updated.before[i]]));
      return SlotRows.slotsOf(this.updated).map((slot) => earlier.get(slot)!);
    });
    this.same = new SlotRows(after.projection, after.size - addedCount - updates, () => {
      const changed = new Int32Array(wordsFor(after.slotCount));
      for (const slots of [transition.added(), updated.after])
        for (const slot of slots) toggle(changed, slot);
      return filterSlots(SlotRows.slotsOf(this.current), (slot) => !has(changed, slot));
    });
  }

  static transitionOf(diff: LocalDiff): Transition {
    return diff.#transition;
  }

  /** The net effect of the run of diffs from this one to `last`; `undefined` if there is none. */
  until(last: LocalDiff): LocalDiff | undefined {
    const transition = transitionOf(this.#transition.before, last.#transition.after);
    return isVisible(transition) ? new LocalDiff(transition) : undefined;
  }
}
