import fc from 'fast-check';
import { describe, it } from 'vitest';
import { seeded } from '../arbitraries.js';
import { play } from './model/play.js';
import { scenarios } from './model/scenarios.js';

describe('processes that share a store', () => {
  it('agree with plain objects after every step of any interleaving', () =>
    fc.assert(
      fc.asyncProperty(scenarios(5), async (scenario) => {
        await play(scenario);
      }),
      seeded(400),
    ));

  it('do so with a crash at each step in turn, and leave only work that the next process finishes', () =>
    fc.assert(
      fc.asyncProperty(scenarios(3), async (scenario) => {
        const steps = await play(scenario);
        for (let crashAt = 0; crashAt <= steps; crashAt++) await play(scenario, crashAt);
      }),
      seeded(30),
    ));
});
