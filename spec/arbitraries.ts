import fc from 'fast-check';
import { controlsFor, type Form } from './arbitraries/inputs.js';
import {
  inputsOf,
  predicatesOf,
  readsFor,
  selectionsOf,
  treesOf,
  viewsOf,
  withRelations,
} from './arbitraries/views.js';
import { writesFor } from './arbitraries/writes.js';
import type { Predicate, View, Write } from './descriptions.js';

export { rarely, rowFor, sampleRows } from './arbitraries/rows.js';

export interface Options {
  /** About how many rows a table has. */
  size: number;
  /** How many tables there are, all of one schema. */
  tables?: number;
  /** Whether to use `related`, which needs keys. */
  relations?: boolean;
  /** Which predicates to use, for a back end that lacks some. */
  uses?: (form: Form) => boolean;
}

/** Arbitraries that draw on the same few predicates, so that views share nodes and emissions reach them. */
export interface Setting {
  predicates: Predicate[];
  /** A first value for every input. */
  inputs: Record<string, unknown>;
  views: fc.Arbitrary<View>;
  emissions: fc.Arbitrary<{ input: string; value: unknown }>;
  writes: fc.Arbitrary<Write>;
}

/** Chain this to draw views and steps. Give them to an `Oracle` and a `Driver` over rows from `sampleRows`. */
export function settings({
  size,
  tables = 1,
  relations = true,
  uses = () => true,
}: Options): fc.Arbitrary<Setting> {
  const controls = controlsFor(size);
  const reads = readsFor(size);
  const emissionsOf = (inputs: string[]) =>
    fc.oneof(...inputs.map((input) => controls.emissions[input].map((value) => ({ input, value }))));
  const shaping = Object.keys(controls.emissions).filter(
    (input) => !controls.forms.some((form) => form.input === input),
  );
  const pools = predicatesOf(controls.forms.filter(uses));

  return fc
    .tuple(
      relations ? pools.chain((pool) => withRelations(pool, tables)) : pools,
      fc.record(controls.emissions),
    )
    .map(([predicates, inputs]) => ({
      predicates,
      inputs,
      views: viewsOf(selectionsOf(treesOf(predicates), tables), reads),
      emissions: fc.oneof(
        { weight: 3, arbitrary: emissionsOf([...inputsOf(predicates), 'category kind']) },
        emissionsOf(shaping),
      ),
      writes: writesFor(size, selectionsOf(treesOf(predicates, 1), tables), tables),
    }));
}

/** Fixed, so that a run can be repeated. `SEED` picks other cases, and `EFFORT` multiplies their number. */
export function seeded(runs: number): { seed: number; numRuns: number; unbiased: true } {
  const { SEED = 2024, EFFORT = 1 } = process.env;
  return { seed: Number(SEED), numRuns: Math.ceil(runs * Number(EFFORT)), unbiased: true };
}
