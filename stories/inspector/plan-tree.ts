import type { Explanation } from 'rx-sluice';
import { h } from '../shared/element.js';
import { formatNumber } from '../shared/format.js';

/** Draws each plan that it is given, and lights the nodes that have run since the one before. */
export function planTree(): { element: HTMLElement; draw: (plan: Explanation) => void } {
  const element = h('ul', { class: 'plan', 'aria-label': 'Plan' });
  let lastRuns = new Map<number, number>();

  function draw(plan: Explanation): void {
    const runsNow = new Map<number, number>();
    function branch({ id, kind, columns, state, size, runs, children }: Explanation): HTMLElement {
      const hasRun = runs > (lastRuns.get(id) ?? 0);
      runsNow.set(id, runs);
      const node = h(
        'div',
        { class: `node ${state} ${hasRun ? 'ran' : ''}` },
        h('b', {}, children.length > 0 ? kind : `${kind} ${columns.join(', ')}`),
        h('span', {}, state === 'on' ? `${formatNumber(size!)} rows` : state),
        h('small', {}, `runs: ${runs}${hasRun ? ', just ran' : ''}`),
      );
      return h('li', {}, node, h('ul', {}, ...children.map(branch)));
    }
    element.replaceChildren(branch(plan));
    lastRuns = runsNow;
  }

  return { element, draw };
}
