import { fromRows } from 'rx-sluice';
import { Subscription } from 'rxjs';
import { type Measurements, timeSteps } from '../support/measure.js';
import { makeItems, schema } from '../wide/rows.js';
import { controls } from './controls.js';
import { lists } from './lists.js';
import { react } from './react.js';
import type { Work } from './work.js';

const GROUPS: Record<string, Record<string, Work>> = { controls, lists, react };

interface Setting {
  side: keyof Work;
  rows: number;
  seed: number;
  groups: string[];
}

export function measure({ side, rows, seed, groups }: Setting): Measurements {
  if (!crossOriginIsolated) throw new Error('Without cross-origin isolation, the clock is too coarse.');
  const items = makeItems(rows, seed);
  const table = side === 'sluice' ? fromRows(schema, items.splice(0)) : undefined;
  const steps = rows > 1_000_000 ? 10 : 100;
  const measurements: Measurements = {};
  gc!();
  for (const [name, work] of groups.flatMap((group) => Object.entries(GROUPS[group]))) {
    const root = document.body.appendChild(document.createElement('div'));
    const held = new Subscription(() => root.remove());
    const step = table ? work.sluice(table, root, held) : work.byHand(items, root, held);
    for (let i = 0; i < steps / 2; i++) step(i);
    measurements[name] = timeSteps(steps, (i) => step(i + steps / 2));
    held.unsubscribe();
  }
  return measurements;
}
