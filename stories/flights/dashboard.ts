import { type Bins, difference } from 'rx-sluice';
import { fromText, renderList } from 'rx-sluice/dom';
import type { NextObserver, Observable } from 'rxjs';
import { breathe } from '../shared/download.js';
import { card, h, labelled, resultList, searchBox, stat } from '../shared/element.js';
import { facet } from '../shared/facet.js';
import { formatDelay, formatNumber } from '../shared/format.js';
import { histogram } from '../shared/histogram.js';
import { stepReadout } from '../shared/step-readout.js';
import { flightItem } from './flight-item.js';
import type { Flight, Flights } from './schema.js';

const HALF_YEAR = [Date.UTC(2001, 0, 1), Date.UTC(2001, 6, 1)];

/** A first result reads every row, so the page gets a turn between one subscription and the next. */
async function draw<T>(
  result$: Observable<T>,
  observer: NextObserver<T> | ((result: T) => void),
): Promise<void> {
  result$.subscribe(observer);
  await breathe();
}

export async function dashboard(flights: Flights): Promise<HTMLElement> {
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
  const bars$ = (name: 'date' | 'minute' | 'delay' | 'distance', bins: Bins<Date | number>) =>
    shown.without(name).histogram$(name, bins);
  await draw(bars$('date', { interval: 'day', domain: HALF_YEAR }), date.draw);
  await draw(bars$('minute', { step: 15, domain: [0, 1440] }), minute.draw);
  await draw(bars$('delay', { step: 3, domain: [-60, 150] }), delay.draw);
  await draw(bars$('distance', { step: 50, domain: [0, 3000] }), distance.draw);
  await draw(shown.without('origin').facet$('origin', { limit: 15, keep: origins.ticked$ }), origins.draw);
  await draw(shown.count$(), (rows) => count.show(formatNumber(rows)));
  await draw(shown.avg$('delay'), (mean) => meanDelay.show(mean === null ? '–' : formatDelay(mean)));
  await draw(shown.orderBy('delay', 'desc').limit(50).changes$(), renderList(list, { create: flightItem }));
  // Only the sizes of these diffs are read, and `select` cuts what a worker has to send.
  await draw(shown.select('delay').changes$(), step.show);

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
