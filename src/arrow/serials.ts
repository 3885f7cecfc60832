import type { Slots } from '../sets/bits.js';
import { Lineage } from '../storage/lineage.js';
import { NumberVector } from '../storage/number-vector.js';
import type { Store } from '../storage/store.js';
import { corrupt } from './bytes.js';

/**
 * The rows' serial numbers as the lengths of runs, skipped and used in turn, up to the next number to be given.
 * It is `undefined` for rows that are not in insertion order.
 */
export function serialRuns({ lineage, length }: Store, slots: Slots): number[] | undefined {
  const runs = [0, 0];
  let next = 0;
  for (let i = 0; i < slots.length; i++) {
    const serial = lineage.serialOf(slots[i]);
    if (serial < next) return undefined;
    if (serial > next) runs.push(serial - next, 1);
    else runs[runs.length - 1]++;
    next = serial + 1;
  }
  runs.push(lineage.serialOf(length) - next);
  return runs;
}

export function lineageOf(runs: readonly number[], rows: number): Lineage {
  const used = runs.reduce((sum, run, i) => sum + (i % 2) * run, 0);
  if (used !== rows || !runs.every((run) => Number.isSafeInteger(run) && run >= 0)) {
    corrupt('its serial keys are damaged');
  }
  if (runs.every((run, i) => i % 2 === 1 || run === 0)) return new Lineage();
  const serials = new NumberVector();
  serials.reserve(rows);
  let next = 0;
  runs.forEach((run, i) => {
    if (i % 2 === 0) next += run;
    else for (let count = 0; count < run; count++) serials.push(next++);
  });
  return new Lineage(serials, next);
}
