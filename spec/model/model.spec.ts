import fc from 'fast-check';
import { describe, it } from 'vitest';
import { sampleRows, settings } from '../arbitraries.js';
import { type Flavour, Model } from './model.js';
import { stepsOf } from './steps.js';
import { tryCases } from './trial.js';

interface Trial {
  size: number;
  runs: number;
  steps: number;
  /** How often inputs emit and tables are written to, against each other. */
  weights?: { emit: number; write: number };
}

function check(flavour: Flavour, { size, runs, steps, weights }: Trial): void {
  const cases = settings({ size, tables: 2, relations: flavour !== 'keyless' }).chain((setting) =>
    fc.record({
      seed: fc.nat(999),
      inputs: fc.constant(setting.inputs),
      views: fc.array(setting.views, { minLength: 3, maxLength: 6 }),
      steps: fc.array(stepsOf(setting, weights), { minLength: steps, maxLength: steps }),
    }),
  );
  tryCases(cases, runs, (drawn) => {
    const tables = [sampleRows(size, drawn.seed), sampleRows(size >> 1, drawn.seed + 1, size)];
    const model = new Model(flavour, tables, drawn.inputs, drawn.views);
    model.subscribeAll();
    for (const step of drawn.steps) {
      model.step(step);
      model.readAll();
    }
    model.close();
  });
}

describe.each<Flavour>(['keyed', 'keyless', 'objects'])('a %s table agrees with the oracle', (flavour) => {
  const share = flavour === 'keyed' ? 1 : 1 / 3;

  it('with a handful of rows', () => check(flavour, { size: 6, runs: 60 * share, steps: 25 }));

  it('with a few words of rows', () => check(flavour, { size: 90, runs: 24 * share, steps: 40 }));

  it('with enough rows to compact', () => check(flavour, { size: 500, runs: 6 * share, steps: 50 }));

  it('with enough rows for every index, and mostly inputs', () =>
    check(flavour, { size: 4500, runs: 2 * share, steps: 30, weights: { emit: 30, write: 6 } }));
});
