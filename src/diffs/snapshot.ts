import type { Slots } from '../sets/bits.js';
import { slotsOf } from '../sets/bits.js';
import type { Ordering } from '../storage/ordering.js';
import type { Projection } from '../storage/projection.js';
import type { Moment } from './timeline.js';

/** A query's result at one time. It never changes. */
export interface Snapshot {
  readonly projection: Projection;
  readonly ordering: Ordering;
  readonly moment: Moment;
  readonly size: number;
  /** How many slots the store had; any later slot comes from a write since. */
  readonly slotCount: number;
  /** The slots in order, where the graph has them anyway. */
  readonly window: Slots | undefined;
}

export function orderedSlots({ window, moment, ordering }: Snapshot): Slots {
  if (window) return window;
  const bits = moment.bits ?? moment.rebuild();
  return ordering.arrange(slotsOf(bits, 0, bits.length));
}
