import { digest, type Measurement } from '../../support/measure.js';
import { weigh } from './outputs.js';

/** How many times a call is timed, and how many times it is made before that. Their sum is even. */
export interface Counts {
  readonly calls: number;
  readonly warmUps: number;
}

export const ONCE: Counts = { calls: 1, warmUps: 0 };

export async function time(
  { calls, warmUps }: Counts,
  step: (index: number) => unknown,
): Promise<Measurement> {
  const samples = [];
  let answer = 0;
  for (let index = 0; index < warmUps + calls; index++) {
    const start = performance.now();
    answer = digest(answer, weigh(await step(index)));
    if (index >= warmUps) samples.push(performance.now() - start);
  }
  return { samples, unit: 'ms', answer };
}
