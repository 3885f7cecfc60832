import { combine, type Query } from 'rx-sluice';
import { renderList } from 'rx-sluice/dom';
import { BehaviorSubject, fromEvent, merge } from 'rxjs';
import type { Flight, flightSchema } from '../flights/schema.js';
import { button, h } from '../shared/element.js';
import { formatDay, formatNumber, formatTime, formatWindow } from '../shared/format.js';

const [ROW_HEIGHT, VISIBLE] = [28, 15];
/** Browsers cap the height of an element, Firefox at about 17 million pixels. */
const MOST_PIXELS = 16_000_000;
const COLUMNS = ['route', 'date', 'distance', 'delay'] as const;

type Sort = [column: (typeof COLUMNS)[number], direction: 'asc' | 'desc'];

function create({ route, date, distance, delay }: Flight): HTMLElement {
  const texts = [
    route,
    `${formatDay(date)}, ${formatTime(date)}`,
    formatNumber(distance),
    formatNumber(delay),
  ];
  return h('tr', {}, ...texts.map((text) => h('td', { title: text }, text)));
}

/** A sorted grid of any length that holds only the rows in view: scrolling moves the query's `offset`. */
export function virtualGrid(flights: Query<typeof flightSchema>): HTMLElement {
  const sort$ = new BehaviorSubject<Sort[]>([['delay', 'desc']]);
  const offset$ = new BehaviorSubject(0);
  const headers = COLUMNS.map((name) => {
    const header = h('th', { scope: 'col' });
    sort$.subscribe(
      ([[column, direction]]) => (header.ariaSort = column === name ? `${direction}ending` : null),
    );
    header.append(button(name, () => sort$.next([[name, header.ariaSort === 'ascending' ? 'desc' : 'asc']])));
    return header;
  });
  const body = h('tbody');
  const spacer = h('div', {}, h('table', { class: 'grid' }, h('thead', {}, h('tr', {}, ...headers)), body));
  const viewport = h(
    'div',
    { class: 'viewport', role: 'region', 'aria-label': 'Flights', tabindex: 0 },
    spacer,
  );
  const position = h('output', { class: 'muted', 'aria-label': 'Position' });
  const height = (VISIBLE + 1) * ROW_HEIGHT;
  viewport.style.cssText = `height: ${height}px; --row: ${ROW_HEIGHT}px`;

  let hidden = 0;
  const count$ = flights.count$();
  count$.subscribe((count) => {
    hidden = Math.max(0, count - VISIBLE);
    spacer.style.height = `${height + Math.min(MOST_PIXELS, hidden * ROW_HEIGHT)}px`;
  });
  merge(count$, fromEvent(viewport, 'scroll')).subscribe(() => {
    const share = viewport.scrollTop / (viewport.scrollHeight - viewport.clientHeight || 1);
    offset$.next(Math.round(Math.max(0, Math.min(1, share)) * hidden));
  });

  flights.orderBy(sort$).offset(offset$).limit(VISIBLE).changes$().subscribe(renderList(body, { create }));
  combine({ offset: offset$, count: count$ }).subscribe(({ offset, count }) => {
    position.textContent = formatWindow(offset, VISIBLE, count);
  });
  return h('div', { class: 'stack' }, viewport, position);
}
