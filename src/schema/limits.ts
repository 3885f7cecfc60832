import { fail } from './errors.js';

/** What Sluice refuses with `LIMIT_EXCEEDED`. */
export const LIMITS = {
  rows: 50_000_000,
  columns: 10_000,
  queryDepth: 64,
  queryTerms: 10_000,
  listValues: 1_000_000,
  searchLength: 10_000,
  savedViewLength: 20_000_000,
  bins: 100_000,
  jsonDepth: 256,
} as const;

export function checkLimit(limit: keyof typeof LIMITS, actual: number, what: string): void {
  if (actual > LIMITS[limit]) {
    fail('LIMIT_EXCEEDED', `Too many ${what}: ${actual}, where the limit is ${LIMITS[limit]}.`);
  }
}
