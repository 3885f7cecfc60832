import type { NumberArray } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { eachSlot } from '../sets/slot-set.js';
import { NumberVector } from '../storage/number-vector.js';
import type { Store } from '../storage/store.js';
import { type Assignment, gatherCodes, type Grouping } from './grouping.js';

/**
 * Works out every row's group and keeps it in a narrow array, once asking row by row has cost a fair part of that.
 * The grouping that it remembers must give each row one group.
 */
export class RememberedGrouping implements Grouping {
  private readonly store: Store;
  private readonly grouping: Grouping;
  private readonly known = new NumberVector();
  private asked = 0;

  constructor(store: Store, grouping: Grouping) {
    this.store = store;
    this.grouping = grouping;
  }

  get size(): number {
    return this.grouping.size;
  }

  assign(slots: Slots): Assignment {
    this.asked += slots.length;
    return this.stored() ? gatherCodes(this.known, slots) : this.grouping.assign(slots);
  }

  stored(): NumberArray | undefined {
    const { known, grouping } = this;
    const { length } = this.store;
    if (known.length < length) {
      if (known.length === 0 && this.asked < length / 16) return undefined;
      known.reserve(length);
      eachSlot(known.length, length, (slots) =>
        known.pushCodes(grouping.assign(slots).groups.subarray(0, slots.length), grouping.size),
      );
    }
    return known.data;
  }
}
