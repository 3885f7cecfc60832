import type { Stamp, Swap } from './backend.js';

/** Removing a copy and putting it back each read and write the referrer. */
export const KEYS_PER_COPY = 4;

export function isExpected({ expected, startsAt }: Swap, stamp: Stamp | undefined, floor: number): boolean {
  return stamp === expected && (startsAt ?? floor) >= floor;
}
