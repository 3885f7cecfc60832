import { axisBottom } from 'd3-axis';
import { brushX, type D3BrushEvent } from 'd3-brush';
import { scaleLinear, scaleUtc } from 'd3-scale';
import { select } from 'd3-selection';
import type { Bin } from 'rx-sluice';
import { fromRange, type RangeEnds } from 'rx-sluice/dom';
import type { Observable } from 'rxjs';
import { card, h } from './element.js';
import { DAY, formatCompact, formatNumber, formatTime, MINUTE } from './format.js';

const [HEIGHT, AXIS, MARGIN] = [118, 22, 16];

interface Options {
  /** A `time` is minutes from midnight. */
  type?: 'number' | 'date' | 'time';
  colour?: string;
  initial?: readonly (number | undefined)[];
}

export interface Histogram {
  element: HTMLElement;
  range$: Observable<RangeEnds | null>;
  draw: (bins: Bin<number | Date>[]) => void;
}

/** A bar chart with a brush. The brush writes to two inputs, which also serve the keyboard. */
export function histogram(title: string, options: Options = {}): Histogram {
  const { type = 'number', colour = 'blue', initial = [] } = options;
  // A date input names a whole day, so as an upper end it reaches to the next midnight.
  const reach = type === 'date' ? DAY : 0;
  const [from, to] = ['from', 'to'].map((end, i) => {
    const input = h('input', {
      type: type === 'date' ? 'date' : 'number',
      placeholder: end,
      'aria-label': `${title} ${end}`,
    });
    if (type === 'number') input.step = 'any';
    input.valueAsNumber = initial[i] ?? NaN;
    return input;
  });
  const plot = h('div', { class: 'plot' });
  const svg = select(plot)
    .append('svg')
    .attr('height', HEIGHT + AXIS);
  svg.attr('role', 'img').attr('aria-label', `Histogram of ${title}`);
  const [bars, chosenBars] = ['bars', 'bars chosen'].map((name) => svg.append('path').attr('class', name));
  const peak = svg.append('text').attr('class', 'peak').attr('x', MARGIN).attr('y', 10);
  const axis = svg.append('g').attr('class', 'axis').attr('transform', `translate(0,${HEIGHT})`);
  const brushArea = svg.append('g').attr('class', 'brush');
  const brush = brushX().on('brush end', onBrush);
  const x = scaleLinear().clamp(true);
  let bins: Bin<number | Date>[] = [];
  let width = 0;
  let isBrushing = false;

  /** A round value about a pixel apart from the next. An end of the axis is open, to take in what lies beyond. */
  function valueAt(pixel: number): number {
    if (pixel <= MARGIN || pixel >= width - MARGIN) return NaN;
    const perPixel = x.invert(MARGIN + 1) - x.invert(MARGIN);
    const step = { date: DAY, time: 1, number: 10 ** Math.floor(Math.log10(perPixel * 4)) }[type];
    return Number((Math.round(x.invert(pixel) / step) * step).toPrecision(15));
  }

  function onBrush({ selection, sourceEvent, type: phase }: D3BrushEvent<unknown>): void {
    if (!sourceEvent) return;
    isBrushing = phase === 'brush';
    const [low, high] = (selection as number[] | null)?.map(valueAt) ?? [NaN, NaN];
    from.valueAsNumber = low;
    to.valueAsNumber = high - reach < low ? low : high - reach;
    from.dispatchEvent(new Event('input', { bubbles: true }));
    drawRange();
  }

  function drawRange(): void {
    if (bins.length === 0 || width === 0) return;
    const ends = [
      from.value ? x(from.valueAsNumber) : MARGIN,
      to.value ? x(to.valueAsNumber + reach) : width - MARGIN,
    ].sort((a, b) => a - b) as [number, number];
    chosenBars.style('clip-path', `inset(0 ${width - ends[1]}px 0 ${ends[0]}px) view-box`);
    if (!isBrushing) brush.move(brushArea, from.value || to.value ? ends : null);
  }

  function drawBars(): void {
    const most = Math.max(0, ...bins.map(({ count }) => count));
    const y = scaleLinear([0, most || 1], [HEIGHT, 16]);
    const gap = width / bins.length > 4 ? 1 : 0.4;
    const path = bins.map(({ x0, x1, count }) => `M${x(x0)},${HEIGHT}V${y(count)}H${x(x1) - gap}V${HEIGHT}Z`);
    for (const layer of [bars, chosenBars]) layer.datum(bins).attr('d', path.join(''));
    peak.text(most > 0 ? `peak ${formatNumber(most)}` : 'No matching rows');
  }

  function layOut(): void {
    if (bins.length === 0 || width === 0) return drawBars();
    x.domain([bins[0].x0, bins.at(-1)!.x1]).range([MARGIN, width - MARGIN]);
    const ticks = axisBottom<any>(type === 'date' ? scaleUtc(x.domain(), x.range()) : x).ticks(width / 85);
    if (type === 'number' && x.domain()[1] >= 1e6) ticks.tickFormat(formatCompact);
    if (type === 'time')
      ticks.tickValues([0, 240, 480, 720, 960, 1200]).tickFormat((minute) => formatTime(minute * MINUTE));
    axis.call(ticks.tickSizeOuter(0)).attr('font-family', null);
    brushArea.call(
      brush.extent([
        [MARGIN, 14],
        [width - MARGIN, HEIGHT],
      ]),
    );
    drawBars();
    drawRange();
  }

  function draw(next: Bin<number | Date>[]): void {
    const [start, end] = x.domain();
    const hasSameAxis = bins.length > 0 && +next[0]?.x0 === start && +next.at(-1)!.x1 === end;
    bins = next;
    if (hasSameAxis) drawBars();
    else layOut();
  }

  new ResizeObserver(([{ contentRect }]) => {
    ({ width } = contentRect);
    layOut();
  }).observe(plot);
  const range$ = fromRange(from, to);
  range$.subscribe(drawRange);

  const element = card(title, h('div', { class: 'ends' }, from, to), plot);
  element.classList.add('histogram');
  element.style.setProperty('--accent', `var(--${colour})`);
  return { element, range$, draw };
}
