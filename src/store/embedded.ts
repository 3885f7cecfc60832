import type { Entry, Swap } from './backend.js';

/** Removing a copy and putting it back each read and write the referrer. */
export const KEYS_PER_COPY = 4;

export function isExpected({ expected, startsAt }: Swap, entry: Entry | undefined, floor: number): boolean {
  return entry?.stamp === expected && (startsAt ?? floor) >= floor;
}
