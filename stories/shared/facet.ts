import { select } from 'd3-selection';
import type { Bucket } from 'rx-sluice';
import { fromCheckboxes } from 'rx-sluice/dom';
import type { Observable } from 'rxjs';
import { card, h } from './element.js';
import { formatNumber } from './format.js';

export interface Facet<Value> {
  element: HTMLElement;
  ticked$: Observable<Value[] | null>;
  draw: (buckets: Bucket<Value>[]) => void;
}

/** Checkboxes with counts. A box holds its value as JSON, which keeps `2` apart from `"2"`. */
export function facet<Value>(title: string, initial: readonly Value[] = []): Facet<Value> {
  const boxes = h('div', { class: 'facet', role: 'group', 'aria-label': title, 'data-empty': 'No values' });

  function create({ value }: Bucket<Value>): HTMLElement {
    const box = h('input', { type: 'checkbox', value: JSON.stringify(value) });
    return h('label', {}, box, h('span', {}, String(value ?? '(missing)')), h('data'));
  }

  function draw(buckets: Bucket<Value>[]): void {
    const focused = boxes.querySelector<HTMLElement>(':focus');
    const most = Math.max(1, ...buckets.map(({ count }) => count));
    select(boxes)
      .selectAll<HTMLElement, Bucket<Value>>('label')
      .data(buckets, ({ value }) => JSON.stringify(value))
      .join((enter) => enter.append(create))
      .style('--share', ({ count }) => count / most)
      .select('data')
      .text(({ count }) => formatNumber(count));
    // Moving a box to its new rank takes the focus away.
    focused?.focus({ preventScroll: true });
  }

  draw(initial.map((value) => ({ value, count: 0 })));
  for (const box of boxes.querySelectorAll('input')) box.checked = true;
  const ticked$ = fromCheckboxes(boxes, { parse: (value) => JSON.parse(value) as Value });
  return { element: card(title, boxes), ticked$, draw };
}
