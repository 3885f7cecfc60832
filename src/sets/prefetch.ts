import type { NumberArray } from './arrays.js';
import { gather } from './kernels.js';

/** So many scattered places fit in the processor's cache until they are needed. */
export const PREFETCHED = 256;

const sink = new Float64Array(PREFETCHED);

/** Reads scattered places in one go, so that their cache misses overlap and the real reads find them. */
export function prefetch(values: NumberArray, positions: Int32Array): void {
  gather(values, positions, sink);
}
