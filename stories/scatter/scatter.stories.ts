import type { Meta, StoryObj } from '@storybook/html-vite';
import { auditDiffs } from 'rx-sluice';
import { fromText } from 'rx-sluice/dom';
import { animationFrames } from 'rxjs';
import { loadFlights } from '../flights/load.js';
import { FLIGHTS_CREDIT } from '../flights/schema.js';
import { card, h, labelled, searchBox, stat } from '../shared/element.js';
import { formatNumber } from '../shared/format.js';
import { histogram } from '../shared/histogram.js';
import { story } from '../shared/page.js';
import { densityPlot } from './density-plot.js';
import './scatter.css';
import { virtualGrid } from './virtual-grid.js';

export default { title: 'Scatter plot' } satisfies Meta;

export const MillionPoints: StoryObj = story(
  {
    title: 'A million points',
    summary: 'The canvas repaints only the points that came or went. The grid holds only the rows in view.',
    credit: FLIGHTS_CREDIT,
  },
  async (page) => {
    const flights = await loadFlights(page, 1_000_000);
    const date = histogram('Date', { type: 'date' });
    const distance = histogram('Distance (miles)', { colour: 'green' });
    const search = searchBox('seattle');
    const shown = flights
      .range('date', date.range$)
      .range('distance', distance.range$)
      .text('route', fromText(search));

    shown.without('date').histogram$('date', { interval: 'day' }).subscribe(date.draw);
    shown
      .without('distance')
      .histogram$('distance', { step: 50, domain: [0, 3000] })
      .subscribe(distance.draw);

    const plot = densityPlot();
    const [points, repainted] = ['Points shown', 'Points repainted'].map(stat);
    // However fast the inputs move, the canvas gets one diff a frame: their net effect.
    shown
      .changes$()
      .pipe(auditDiffs(() => animationFrames()))
      .subscribe((diff) => {
        plot.paint(diff);
        points.show(formatNumber(diff.current.size));
        repainted.show(formatNumber(diff.added.size + diff.removed.size));
      });

    const stats = h('div', { class: 'stats' }, points.element, repainted.element);
    const controls = h('div', { class: 'card stack' }, stats, labelled('Search routes', search));
    return [
      h('div', { class: 'tiles', style: '--tile: 340px' }, controls, date.element, distance.element),
      h(
        'div',
        { class: 'tiles', style: '--tile: 480px' },
        card('Delay in minutes, by time of day', plot.element),
        card('Every flight shown', virtualGrid(shown)),
      ),
    ];
  },
);
