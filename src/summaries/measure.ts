import { grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { CHUNK } from '../sets/slot-set.js';
import type { NumberVector } from '../storage/number-vector.js';

/** One figure per group, kept as rows come and go. Missing values are skipped. */
export interface Measure {
  reserve(groups: number): void;
  clear(): void;
  update(slots: Slots, groups: Int32Array, sign: 1 | -1): void;
  figureOf(group: number): number | null;
  /** Whether it must be cleared and given all rows again before it is read. */
  readonly isStale?: boolean;
}

let scratch: Float64Array = new Float64Array(CHUNK + 32);

/** Valid until the next call. */
export function valuesAt(vector: NumberVector, slots: Slots): Float64Array {
  return vector.gather(slots, (scratch = grown(scratch, slots.length)));
}
