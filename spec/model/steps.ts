import fc from 'fast-check';
import type { Setting } from '../arbitraries.js';
import type { Write } from '../descriptions.js';
import type { Pace } from './watcher.js';

/** `view` numbers one of the model's views. */
export type Step =
  | { do: 'emit'; input: string; value: unknown }
  | { do: 'write'; write: Write }
  | { do: 'subscribe'; view: number; pace: Pace }
  | { do: 'unsubscribe' | 'read' | 'explain' | 'save' | 'snapshot'; view: number }
  | { do: 'batch' | 'commit' | 'rollback'; steps: Step[] };

export function stepsOf(
  setting: Setting,
  { emit = 8, write = 8, snapshots = true } = {},
  depth = 2,
): fc.Arbitrary<Step> {
  const view = fc.nat(99);
  const simple: fc.WeightedArbitrary<Step>[] = [
    { weight: emit, arbitrary: setting.emissions.map((emission) => ({ do: 'emit', ...emission })) },
    { weight: write, arbitrary: setting.writes.map((chosen) => ({ do: 'write', write: chosen })) },
    {
      weight: 1,
      arbitrary: fc.record({
        do: fc.constant('subscribe'),
        view,
        pace: fc.constantFrom('prompt', 'late', 'audited'),
      }),
    },
    {
      weight: 3,
      arbitrary: fc.record({
        do: fc.constantFrom(
          'unsubscribe',
          'read',
          'explain',
          'save',
          ...(snapshots ? (['snapshot'] as const) : []),
        ),
        view,
      }),
    },
  ];
  if (depth === 0) return fc.oneof(...simple);
  const steps = fc.array(stepsOf(setting, { emit, write, snapshots }, depth - 1), {
    minLength: 1,
    maxLength: 4,
  });
  const nested = fc.record({ do: fc.constantFrom('batch', 'commit', 'rollback'), steps });
  return fc.oneof(...simple, { weight: 3, arbitrary: nested });
}
