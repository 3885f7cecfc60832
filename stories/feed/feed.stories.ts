import type { Meta, StoryObj } from '@storybook/html-vite';
import { fromSelect, fromText, renderList } from 'rx-sluice/dom';
import { combineLatest, filter, interval } from 'rxjs';
import { type NewFlight, readFlights } from '../flights/load.js';
import { type Flight, FLIGHTS_CREDIT } from '../flights/schema.js';
import { button, card, dropDown, h, labelled, resultList, searchBox, stat } from '../shared/element.js';
import { facet } from '../shared/facet.js';
import { formatDay, formatNumber, formatTime, MINUTE } from '../shared/format.js';
import { histogram } from '../shared/histogram.js';
import { story } from '../shared/page.js';
import { replay } from './replay.js';

export default { title: 'Live feed' } satisfies Meta;

type Position = { route: string; departed: Date; distance: number; milesLeft: number };

function update(item: HTMLElement, { distance, milesLeft }: Position): void {
  item.querySelector('progress')!.value = 1 - milesLeft / distance;
  item.lastChild!.textContent = `${formatNumber(milesLeft)} mi left`;
}

function create(flight: Position): HTMLElement {
  const item = h(
    'li',
    {},
    h('span', { class: 'route' }, flight.route),
    h('span', { class: 'muted' }, formatTime(flight.departed)),
    h('progress', { 'aria-label': 'Share flown' }),
    h('span', { class: 'figure' }),
  );
  update(item, flight);
  return item;
}

export const InTheAir: StoryObj = story(
  {
    title: 'In the air',
    summary:
      'Rows are inserted, updated and deleted several times a second, under a filter that follows the clock.',
    credit: `${FLIGHTS_CREDIT} Positions are simulated at 480 mph, and local times are read as one clock.`,
  },
  async (page) => {
    const departures: NewFlight[] = [];
    for await (const slice of readFlights(50_000, page.signal)) departures.push(...slice);
    const { airborne, clock$, tick } = replay(departures);

    const running = h('input', { type: 'checkbox', checked: '' });
    const timer = interval(400)
      .pipe(filter(() => running.checked))
      .subscribe(tick);
    page.onLeave(() => timer.unsubscribe());

    const recency = dropDown({ 'The last 2 hours': 120, 'The last 30 minutes': 30, 'Any time': '' });
    const search = searchBox('denver');
    const milesLeft = histogram('Miles left', { colour: 'green' });
    const origins = facet<Flight['origin']>('Origin');
    const since$ = combineLatest(
      [clock$, fromSelect(recency, { parse: Number, multiple: false })],
      (now, minutes) => (minutes === null ? null : { gte: now - minutes * MINUTE }),
    );
    const shown = airborne
      .range('departed', since$)
      .range('milesLeft', milesLeft.range$)
      .category('origin', origins.ticked$)
      .text('route', fromText(search));

    const stats = ['Clock', 'Flights shown', 'Rows added', 'Rows updated', 'Rows removed'].map(stat);
    const [clock, ...sizes] = stats;
    const list = resultList('Flights', 'No flights match these filters.');
    clock$.subscribe((now) => clock.show(`${formatDay(now)}, ${formatTime(now)}`));
    shown.changes$().subscribe(({ current, added, updated, removed }) => {
      [current, added, updated, removed].forEach(({ size }, i) => sizes[i].show(formatNumber(size)));
    });
    shown
      .without('milesLeft')
      .histogram$('milesLeft', { step: 25, domain: [0, 3000] })
      .subscribe(milesLeft.draw);
    shown.without('origin').facet$('origin', { limit: 10, keep: origins.ticked$ }).subscribe(origins.draw);
    shown.orderBy('departed').limit(40).changes$().subscribe(renderList(list, { create, update }));

    const controls = h(
      'div',
      { class: 'card stack' },
      h('div', { class: 'row' }, h('label', {}, running, ' Running'), button('Next minute', tick)),
      labelled('Departed in', recency),
      labelled('Search routes', search),
    );
    return [
      h('div', { class: 'card stats' }, ...stats.map(({ element }) => element)),
      h(
        'div',
        { class: 'beside' },
        h('div', { class: 'stack' }, controls, origins.element),
        h(
          'div',
          { class: 'stack', style: '--height: 380px' },
          milesLeft.element,
          card('Longest in the air', list),
        ),
      ),
    ];
  },
);
