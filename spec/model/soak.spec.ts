import fc from 'fast-check';
import type { Diff } from 'rx-sluice';
import { expect, it } from 'vitest';
import { sampleRows, seeded, settings } from '../arbitraries.js';
import type { Row } from '../descriptions.js';
import { memoryInUse } from '../observe.js';
import { Model } from './model.js';
import { type Step, stepsOf } from './steps.js';

const IS_LONG = process.env.npm_lifecycle_event === 'test:soak';
const OPERATIONS = IS_LONG ? 1_000_000 : seeded(3000).numRuns;
const SIZE = 16;
const MEGABYTE = 2 ** 20;

const operationsIn = (step: Step): number =>
  'steps' in step ? step.steps.reduce((sum, inner) => sum + operationsIn(inner), 0) : 1;

it(
  `${OPERATIONS} inputs, writes, subscribes and unsubscribes match the oracle in flat memory`,
  { timeout: 7_200_000 },
  async () => {
    const { seed } = seeded(1);
    const draw = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number) =>
      fc.sample(arbitrary, { seed, numRuns, unbiased: true });
    const drawn = draw(settings({ size: SIZE, tables: 2 }), 5);
    const steps = drawn.flatMap((setting) =>
      draw(stepsOf(setting, { snapshots: false }), Math.min(1000, OPERATIONS / 10)),
    );
    const views = drawn.flatMap((setting) => draw(setting.views, 20));
    const rows = sampleRows(SIZE, 1);
    const model = new Model('keyed', [rows, sampleRows(SIZE, 3)], drawn[0].inputs, views);
    model.mostWatchers = 3;
    let firstDiff: Diff<Row> | undefined;
    const held = model.driver.tables[0].changes$().subscribe((diff: Diff<Row>) => (firstDiff ??= diff));

    const readings: number[] = [];
    for (let done = 0, state = seed + 1; done < OPERATIONS;) {
      state = (state * 48_271) % 2_147_483_647;
      // Values that never come again fill the dictionaries and the text index.
      const row = {
        ...rows[state % SIZE],
        email: `n${done}`,
        kind: `k${done}`,
        title: `w${done}`,
        tags: [done],
      };
      const step: Step =
        state % 7 === 0
          ? { do: 'write', write: { table: 0, op: 'upsert', row } }
          : steps[state % steps.length];
      model.step(step);
      done += operationsIn(step);
      if (done < ((readings.length + 1) * OPERATIONS) / 10) continue;
      readings.push(await memoryInUse());
      if (IS_LONG)
        process.stdout.write(`${done} done, ${(readings.at(-1)! / MEGABYTE).toFixed(1)} MB in use\n`);
    }

    expect(readings[9] - readings[4]).toBeLessThan(3 * MEGABYTE);
    expect(firstDiff!.added.toArray()).toEqual(rows);
    held.unsubscribe();
    model.close();
  },
);
