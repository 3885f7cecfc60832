import { sameSlots } from '../sets/arrays.js';
import { NO_SLOTS, type Slots } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import type { Gesture } from './gesture.js';

/**
 * The first rows of a gesture's `rest` in some order, each beside its value in the moving column. A step finds the
 * first rows of its result by one short pass over these, with no sort and no stray reads.
 */
export class Leaders {
  readonly gesture: Gesture;
  private readonly find: (count: number) => Slots | undefined;
  private slots: Slots = NO_SLOTS;
  private values: Float64Array = new Float64Array(0);
  private found: Slots = NO_SLOTS;
  private last: Slots = NO_SLOTS;
  private isComplete = false;
  private canGrow = true;

  /** `find` gives the first rows of `rest`, or `undefined` for more than it can find cheaply. */
  constructor(gesture: Gesture, find: Leaders['find']) {
    this.gesture = gesture;
    this.find = find;
  }

  /** The same array as last time means that nothing has changed. */
  first(count: number): Slots | undefined {
    const { index, spans, matcher } = this.gesture;
    if (spans.length !== 2 || spans[0] === spans[1] || spans[1] > index.present) return undefined;
    const [low, high] = [index.valueAt(spans[0]), index.valueAt(spans[1] - 1)];
    if (this.found.length !== count) this.found = new Int32Array(count);
    const { found } = this;
    let length = 0;
    for (let from = 0; ;) {
      const { slots, values } = this;
      for (; from < slots.length && length < count; from++) {
        const slot = slots[from];
        if (slot < index.covered ? values[from] >= low && values[from] <= high : matcher.test(slot))
          found[length++] = slot;
      }
      if (length === count || this.isComplete) {
        const rows = found.subarray(0, length);
        return sameSlots(rows, this.last) ? this.last : (this.last = copyOf(rows));
      }
      if (!this.grow(4 * Math.max(count, slots.length))) return undefined;
    }
  }

  private grow(count: number): boolean {
    const slots = this.canGrow ? this.find(count) : undefined;
    if (!slots) return (this.canGrow = false);
    this.slots = slots;
    this.values = this.gesture.index.vector.gather(slots, new Float64Array(slots.length));
    this.isComplete = slots.length < count;
    return true;
  }
}
