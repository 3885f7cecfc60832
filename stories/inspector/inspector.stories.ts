import type { Meta, StoryObj } from '@storybook/html-vite';
import { difference, union } from 'rx-sluice';
import { fromCheckboxes, fromRange, fromText } from 'rx-sluice/dom';
import { fromEvent, startWith } from 'rxjs';
import { loadFlights } from '../flights/load.js';
import { FLIGHTS_CREDIT } from '../flights/schema.js';
import { card, h, labelled, searchBox, stat } from '../shared/element.js';
import { formatNumber } from '../shared/format.js';
import { story } from '../shared/page.js';
import './inspector.css';
import { planTree } from './plan-tree.js';

export default { title: 'Inspector' } satisfies Meta;

function slider(label: string, max: number, step: number, value: number): [HTMLInputElement, HTMLElement] {
  const input = h('input', { type: 'range', max, step, value, 'aria-label': label });
  const field = labelled('', input);
  fromRange(input).subscribe(() => (field.firstChild!.textContent = `${label}: ${input.value}`));
  return [input, field];
}

export const Graph: StoryObj = story(
  {
    title: 'Graph inspector',
    summary:
      'Late or long flights from some airports, less some routes. Move a control to see which nodes run.',
    credit: FLIGHTS_CREDIT,
  },
  async (page) => {
    const flights = await loadFlights(page, 200_000);
    const [delay, delayField] = slider('Least delay', 240, 5, 60);
    const [distance, distanceField] = slider('Least distance', 3000, 50, 2000);
    const origins = h('div', { class: 'row', role: 'group', 'aria-label': 'Origin' });
    for (const value of ['ATL', 'DFW', 'LAX', 'ORD'])
      origins.append(h('label', {}, h('input', { type: 'checkbox', value }), value));
    const [search, exclude] = [searchBox('boston'), searchBox('chicago', 'new york')];

    const shown = difference(
      union(flights.range('delay', fromRange(delay)), flights.range('distance', fromRange(distance)))
        .category('origin', fromCheckboxes(origins))
        .text('route', fromText(search)),
      flights.text('route', fromText(exclude)),
    );

    const count = stat('Flights shown');
    // A subscription keeps the nodes alive, and with them their run counts.
    shown.count$().subscribe((rows) => count.show(formatNumber(rows)));

    const fields = [labelled('Search routes', search), labelled('Exclude routes', exclude)];
    const controls = h(
      'div',
      { class: 'card stack' },
      count.element,
      delayField,
      distanceField,
      origins,
      ...fields,
    );
    const tree = planTree();
    const text = h('pre', { class: 'muted', tabindex: 0 });
    // The event bubbles up to here after its binder has had it, so the graph has settled.
    fromEvent(controls, 'input')
      .pipe(startWith(undefined))
      .subscribe(() => {
        const plan = shown.explain();
        tree.draw(plan);
        text.textContent = String(plan);
      });

    const plans = h('div', { class: 'stack' }, card('explain()', tree.element), card('As text', text));
    return [h('div', { class: 'beside' }, controls, plans)];
  },
);
