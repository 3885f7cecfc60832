/** The milliseconds of each step of some work, or the bytes that it holds, and a digest of its answers. */
export interface Measurement {
  samples: number[];
  unit: 'ms' | 'B';
  answer?: number;
}

export type Measurements = Record<string, Measurement>;

/** Folds a number into a digest that depends on order. */
export function digest(state: number, value: number): number {
  return (Math.imul(state, 31) + (value | 0) + ((value / 2 ** 32) | 0)) | 0;
}

/** Times each of `count` calls. `step` reads all its outputs and returns a number that depends on them. */
export function timeSteps(count: number, step: (index: number) => number, callsPerSample = 1): Measurement {
  const samples = [];
  let answer = 0;
  for (let index = 0; index < count;) {
    const start = performance.now();
    for (let call = 0; call < callsPerSample; call++) answer = digest(answer, step(index++));
    samples.push((performance.now() - start) / callsPerSample);
  }
  return { samples, unit: 'ms', answer };
}

/** Calls `step` for a third of a second and at least 20 times, so that code is compiled and indexes are built. */
export function warmUp(step: (index: number) => unknown): void {
  const end = performance.now() + 333;
  for (let index = 0; index < 20 || performance.now() < end; index++) step(index);
}

export function joined(parts: Measurement[]): Measurement {
  const answer = parts.reduce((state, part) => digest(state, part.answer ?? 0), 0);
  return { samples: parts.flatMap((part) => part.samples), unit: parts[0].unit, answer };
}

/** Has the engines take turns, so that a slow spell of the machine falls on all, and pools the samples of their runs. */
export async function inTurns<Name extends string>(
  engines: readonly Name[],
  runs: number,
  measure: (engine: Name) => Promise<Measurements>,
): Promise<Record<string, Measurements>> {
  const results: Record<string, Measurements> = {};
  for (let run = 0; run < runs; run++) {
    for (const engine of engines) {
      const pooled = (results[engine] ??= {});
      for (const [work, next] of Object.entries(await measure(engine))) {
        pooled[work] = { ...next, samples: [...(pooled[work]?.samples ?? []), ...next.samples] };
      }
    }
  }
  return results;
}

export function summarise({ samples }: Measurement): { mean: number; median: number; p95: number } {
  const sorted = [...samples].sort((a, b) => a - b);
  const at = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))];
  return {
    mean: samples.reduce((sum, sample) => sum + sample) / samples.length,
    median: at(0.5),
    p95: at(0.95),
  };
}
