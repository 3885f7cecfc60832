import { compare } from '../support/harness.js';
import { arrayInWorker, noteArrayInWorker, noteTableInWorker, tableInWorker } from './wide/workers.js';
import { engineOf, settingsOf } from './wide/workloads.js';

/* Each call on a table in a worker, beside messages to a worker with an array. `--variant` names a workload. */

function countsFor(rows: number) {
  if (rows <= 10_000) return { calls: 200, warmUps: 200 };
  return rows <= 300_000 ? { calls: 20, warmUps: 10 } : { calls: 3, warmUps: 1 };
}

await compare(
  'In a worker',
  {
    Sluice: engineOf(tableInWorker, noteTableInWorker, countsFor),
    hand: engineOf(arrayInWorker, noteArrayInWorker, countsFor),
  },
  settingsOf([1000, 100_000, 3_000_000]),
  { underTsx: true },
);
