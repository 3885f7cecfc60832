import { h } from '../shared/element.js';
import { formatDay, formatDelay, formatNumber, formatTime } from '../shared/format.js';
import type { Flight } from './schema.js';

export function flightItem({ date, route, distance, delay }: Flight): HTMLElement {
  return h(
    'li',
    {},
    h('span', { class: 'route' }, route),
    h('span', { class: 'figure muted' }, `${formatDay(date)}, ${formatTime(date)}`),
    h('span', { class: 'figure muted' }, `${formatNumber(distance)} mi`),
    h('span', { class: delay > 0 ? 'figure late' : 'figure' }, formatDelay(delay)),
  );
}
