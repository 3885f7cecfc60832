import { type Bins, difference } from 'rx-sluice';
import { fromText, renderList } from 'rx-sluice/dom';
import { card, h, labelled, resultList, searchBox, stat } from '../shared/element.js';
import { facet } from '../shared/facet.js';
import { formatDelay, formatNumber } from '../shared/format.js';
import { histogram } from '../shared/histogram.js';
import { stepReadout } from '../shared/step-readout.js';
import { flightItem } from './flight-item.js';
import type { Flight, Flights } from './schema.js';

const HALF_YEAR = [Date.UTC(2001, 0, 1), Date.UTC(2001, 6, 1)];

export function dashboard(flights: Flights): HTMLElement {
  const date = histogram('Date', { type: 'date' });
  const minute = histogram('Minute of day', { type: 'time', colour: 'violet' });
  const delay = histogram('Delay (minutes)', { colour: 'amber' });
  const distance = histogram('Distance (miles)', { colour: 'green' });
  const origins = facet<Flight['origin']>('Origin');
  const search = searchBox('san francisco');
  const exclude = searchBox('chicago');
  const list = resultList('Flights', 'No flights match these filters.');
  const [count, meanDelay] = [stat('Flights shown'), stat('Mean delay')];
  const form = h('form', { class: 'stack' });
  const step = stepReadout(form);

  const shown = difference(
    flights
      .range('date', date.range$)
      .range('minute', minute.range$)
      .range('delay', delay.range$)
      .range('distance', distance.range$)
      .category('origin', origins.ticked$)
      .text('route', fromText(search)),
    flights.text('route', fromText(exclude)),
  );

  // Each chart leaves out its own filter, so it shows what moving its brush would bring in.
  const bars$ = (name: 'minute' | 'delay' | 'distance', bins: Bins) =>
    shown.without(name).histogram$(name, bins);
  shown.without('date').histogram$('date', { interval: 'day', domain: HALF_YEAR }).subscribe(date.draw);
  bars$('minute', { step: 15, domain: [0, 1440] }).subscribe(minute.draw);
  bars$('delay', { step: 3, domain: [-60, 150] }).subscribe(delay.draw);
  bars$('distance', { step: 50, domain: [0, 3000] }).subscribe(distance.draw);
  shown.without('origin').facet$('origin', { limit: 15, keep: origins.ticked$ }).subscribe(origins.draw);

  shown.count$().subscribe((rows) => count.show(formatNumber(rows)));
  shown.avg$('delay').subscribe((mean) => meanDelay.show(mean === null ? '–' : formatDelay(mean)));
  shown
    .orderBy('delay', 'desc')
    .limit(50)
    .changes$()
    .subscribe(renderList(list, { create: flightItem }));
  shown.select('delay').changes$().subscribe(step.show);

  const reset = h('button', { type: 'reset' }, 'Reset filters');
  const searches = [labelled('Search routes', search), labelled('Exclude routes', exclude), reset];
  const charts = h(
    'div',
    { class: 'tiles' },
    ...[date, minute, delay, distance].map((chart) => chart.element),
  );
  form.append(
    h('div', { class: 'card stats' }, count.element, meanDelay.element, ...step.elements),
    h(
      'div',
      { class: 'beside' },
      h('div', { class: 'stack' }, h('div', { class: 'card stack' }, ...searches), origins.element),
      h('div', { class: 'stack' }, charts, card('The 50 longest delays', list)),
    ),
  );
  return form;
}
