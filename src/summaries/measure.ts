import type { Slots } from '../sets/bits.js';
import { CHUNK_ROOM } from '../sets/slot-set.js';

/** One figure per group, kept as rows come and go. Missing values are skipped. */
export interface Measure {
  reserve(groups: number): void;
  clear(): void;
  /** Takes at most a chunk of rows. Without `groups`, all are in group 0. */
  update(slots: Slots, groups: Int32Array | undefined, sign: 1 | -1): void;
  figureOf(group: number): number | null;
  /** Whether it must be cleared and given all rows again before it is read. */
  readonly isStale?: boolean;
}

/** A constant array, which lets the engine compile its address into the loops that read it. */
export const chunkValues: Float64Array = new Float64Array(CHUNK_ROOM);
