import { fromRows } from 'rx-sluice';
import { compare, type Engine } from './support/harness.js';
import { type Measurements, timeSteps } from './support/measure.js';
import { seeded } from './support/random.js';
import { type Call, CALLS, schema, type Titled } from './wide/calls.js';
import { makeItems } from './wide/rows.js';

/** Four words out of 20,000, of which a few are common. */
function titled(count: number, seed: number): Titled[] {
  const random = seeded(seed);
  const word = (): string => `w${Math.floor(random() ** 3 * 20_000).toString(26)}x`;
  return makeItems(count, seed).map((item) =>
    Object.assign(item, { title: [word(), word(), word(), word()].join(' ') }),
  );
}

function engine(open: (rows: Titled[]) => (call: Call) => (x: number) => number): Engine {
  return async ({ rows, seed }) => {
    const setUp = open(titled(rows, seed));
    const random = seeded(seed);
    const measurements: Measurements = {};
    for (const [name, call] of Object.entries(CALLS)) {
      const calls = Math.min(
        500,
        Math.max(call.isBulk ? 1 : 6, Math.round((call.isBulk ? 4e5 : 4e6) / rows)),
      );
      const step = setUp(call);
      // Small tables warm the compiler up first, or that would be all that is measured.
      timeSteps(calls > 100 && !name.startsWith('delete') ? calls : 0, () => step(random()));
      measurements[name] = timeSteps(calls, () => step(random()));
    }
    return measurements;
  };
}

await compare(
  'Other calls',
  {
    Sluice: engine((rows) => {
      const items = fromRows(schema, rows);
      return (call) => call.sluice(items, rows);
    }),
    'array or Map': engine((rows) => {
      const items = new Map(rows.map((row) => [row.id, row]));
      return (call) => call.byHand(items, rows);
    }),
  },
  [{ rows: 1000 }, { rows: 100_000 }, { rows: 3_000_000 }],
);
