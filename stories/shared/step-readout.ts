import type { Diff } from 'rx-sluice';
import { stat } from './element.js';
import { formatNumber } from './format.js';

interface StepReadout {
  elements: HTMLElement[];
  show: (diff: Diff<unknown>) => void;
}

const signed = (sign: string, size: number): string => (size > 0 ? sign : '') + formatNumber(size);

/** Shows the size of each diff, and the time from the latest input in `controls` until the page is updated. */
export function stepReadout(controls: HTMLElement): StepReadout {
  const [added, removed, time] = ['Rows added', 'Rows removed', 'Time per step'].map(stat);
  let start = 0;
  for (const type of ['input', 'reset'])
    controls.addEventListener(type, () => (start = performance.now()), { capture: true });

  return {
    elements: [added.element, removed.element, time.element],
    show(diff) {
      // The first diff ends the load, which is no step.
      if (diff.reset) return;
      added.show(signed('+', diff.added.size));
      removed.show(signed('−', diff.removed.size));
      // By then the step's other subscribers have drawn too.
      queueMicrotask(() => time.show(`${(performance.now() - start).toFixed(1)} ms`));
    },
  };
}
