import { fail } from '../schema/errors.js';

/** What a store refuses with `LIMIT_EXCEEDED`. Lengths are in characters, of JSON for a record. */
export const STORE_LIMITS = {
  idLength: 4096,
  recordLength: 16_000_000,
  links: 100_000,
  idsInMemory: 16_000_000,
} as const;

export function checkStoreLimit(limit: keyof typeof STORE_LIMITS, actual: number, what: string): void {
  if (actual <= STORE_LIMITS[limit]) return;
  fail('LIMIT_EXCEEDED', `Too many ${what}: ${actual}, where a store's limit is ${STORE_LIMITS[limit]}.`);
}
