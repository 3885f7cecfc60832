import fc from 'fast-check';
import { it } from 'vitest';
import { rarely, sampleRows, settings } from '../arbitraries.js';
import { controlsFor } from '../arbitraries/inputs.js';
import { inputsOf, readsFor, selectionsOf, treesOf, viewsOf } from '../arbitraries/views.js';
import type { Tree, View } from '../descriptions.js';
import { Model } from './model.js';
import { stepsOf } from './steps.js';
import { tryCases } from './trial.js';

const SIZE = 4200;

it('one control after another moves many times in a row, over a large table', () => {
  const { emissions } = controlsFor(SIZE);
  const uses = ({ kind, index }: { kind: string; index?: string }) =>
    ['range', 'category', 'condition'].includes(kind) || index === 'either';
  const cases = settings({ size: SIZE, relations: false, uses })
    .filter(({ predicates }) => inputsOf(predicates).length > 0)
    .chain((setting) => {
      const { predicates } = setting;
      const chains = fc
        .subarray(predicates, { minLength: 1, maxLength: 2 })
        .map((by): Tree => ({ op: 'narrow', base: { op: 'table' }, by }));
      const views = viewsOf(selectionsOf(rarely(chains, treesOf(predicates, 1), 4), 1), readsFor(SIZE));
      const gesture = fc.constantFrom(...inputsOf(predicates)).chain((input) =>
        fc.array(
          emissions[input].map((value) => ({ do: 'emit' as const, input, value })),
          { minLength: 6, maxLength: 14 },
        ),
      );
      return fc.record({
        seed: fc.nat(999),
        inputs: fc.constant(setting.inputs),
        views: fc.array(views.map(shortened), { minLength: 8, maxLength: 8 }),
        rounds: fc.array(fc.tuple(gesture, stepsOf(setting, { snapshots: false })), {
          minLength: 4,
          maxLength: 4,
        }),
      });
    });

  tryCases(cases, 3, ({ seed, inputs, views, rounds }) => {
    const model = new Model('keyed', [sampleRows(SIZE, seed)], inputs, views);
    model.subscribeAll();
    for (const step of rounds.flat(2)) model.step(step);
    model.close();
  });
});

/** Comparing thousands of whole rows after each move would take most of the time. */
function shortened(view: View): View {
  const isList = view.read.kind === 'rows' || view.read.kind === 'changes';
  return isList ? { ...view, limit: view.limit ?? { value: 7 } } : view;
}
