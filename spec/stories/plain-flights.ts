import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import type { Flight } from '../../bench/dashboard/workload.js';
import { ROOT } from '../support/storybook.js';

/* What the stories should show, worked out with plain loops over rows that Node reads from the same file. */

export { loadFlights } from '../../bench/support/flights.js';
export type { Flight };

export const dataFile = (name: string) => join(ROOT, 'node_modules/vega-datasets/data', name);

const airports = Papa.parse<Record<string, string>>(readFileSync(dataFile('airports.csv'), 'utf8'), {
  header: true,
});
const places = new Map(airports.data.map(({ iata, city }) => [iata, `${iata} ${city}`]));
const placeOf = (code: string) => places.get(code) ?? code;

export const routeOf = ({ origin, destination }: Flight) => `${placeOf(origin)} → ${placeOf(destination)}`;

/** Whether a word of the route starts with `prefix`. */
export function mentions(prefix: string) {
  const pattern = new RegExp(`\\b${prefix}`, 'i');
  const codes = new Set([...places.keys()].filter((code) => pattern.test(placeOf(code))));
  return ({ origin, destination }: Flight) => codes.has(origin) || codes.has(destination);
}

export const within = (value: number, [low, high]: number[]) => low <= value && value <= high;

export function countBins(values: number[], low: number, high: number, step: number) {
  const counts = Array.from({ length: (high - low) / step }, () => 0);
  for (const value of values) {
    if (within(value, [low, high])) counts[Math.min(counts.length - 1, Math.floor((value - low) / step))]++;
  }
  return counts;
}

/** Largest count first, ties by value. */
export function countValues(values: string[]) {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
}
