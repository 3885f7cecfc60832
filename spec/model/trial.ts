import fc from 'fast-check';
import { seeded } from '../arbitraries.js';

/** Unlike `fc.assert` it neither shrinks nor prints the case: the model's message names the step and the view. */
export function tryCases<Case>(cases: fc.Arbitrary<Case>, runs: number, run: (drawn: Case) => void): void {
  const { failed, errorInstance, counterexamplePath, seed } = fc.check(fc.property(cases, run), {
    ...seeded(runs),
    endOnFailure: true,
  });
  if (failed) throw new Error(`Case ${counterexamplePath} of seed ${seed} fails`, { cause: errorInstance });
}
