import type { BinRule, Interval } from '../query/bins.js';
import { DAY, HOUR } from '../schema/dates.js';
import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { LIMITS } from '../schema/limits.js';
import { LENGTHS, periodStarts } from './calendar.js';

/** An endless row of edges: the multiples of `step`, or the starts of every so many calendar periods. */
export interface Scale {
  /** The width of a bin, or its usual width. */
  readonly step: number;
  readonly interval?: Interval;
  readonly timeZone?: string;
  readonly every?: number;
}

const CLOCK_STEPS = [
  1000,
  5000,
  15_000,
  30_000,
  60_000,
  300_000,
  900_000,
  1_800_000,
  HOUR,
  3 * HOUR,
  6 * HOUR,
  12 * HOUR,
  DAY,
  2 * DAY,
];
/** Years within which time zones and calendar arithmetic work. */
const CALENDAR_REACH = 8.5e15;

function nearest<T extends Scale>(scales: readonly T[], width: number): T {
  const distance = ({ step }: Scale): number => Math.abs(Math.log(step / width));
  return scales.reduce((best, scale) => (distance(scale) < distance(best) ? scale : best));
}

/** The nearest of 1, 2 or 5 times a power of ten. */
function roundStep(width: number): number {
  const exponent = Math.floor(Math.log10(width));
  return nearest(
    [1, 2, 5, 10].map((digit) => ({ step: Number(`${digit}e${exponent}`) })),
    width,
  ).step;
}

function calendarScale(interval: Interval, every = 1, timeZone = 'UTC'): Scale {
  return { step: LENGTHS[interval] * every, interval, every, timeZone };
}

export function scaleOf(field: Field, rule: BinRule, min: number, max: number): Scale {
  if (rule.step) return { step: rule.step };
  if (rule.interval) return calendarScale(rule.interval, 1, rule.timeZone);
  // Edges must stay apart as doubles, however close together the values lie.
  const width = Math.max(
    max / rule.count! - min / rule.count! || 1,
    Math.abs(min) / 2 ** 44,
    Math.abs(max) / 2 ** 44,
    1e-300,
  );
  if (field.column.kind !== 'date') return { step: roundStep(Math.min(width, 1e308)) };
  if (width < 1000) return { step: Math.max(1, roundStep(width)) };
  if (width > LENGTHS.year) return calendarScale('year', roundStep(width / LENGTHS.year));
  const months = [1, 3, 6].map((every) => calendarScale('month', every));
  return nearest(
    [...CLOCK_STEPS.map((step) => ({ step })), calendarScale('week'), ...months, calendarScale('year')],
    width,
  );
}

/** The multiples of `step` around `[min, max]`. A decimal step gives decimal edges: 0.3, not 0.30000000000000004. */
function multiplesAround(step: number, min: number, max: number): number[] {
  let divisor = 1;
  while (divisor < 1e15 && Math.round(step * divisor) / divisor !== step) divisor *= 10;
  const digits = Math.round(step * divisor);
  const [first, last] = [Math.floor(min / step) - 1, Math.floor(max / step) + 2];
  const isDecimal = divisor < 1e15;
  return Array.from(
    { length: last - first + 1 },
    (_, i) => (isDecimal ? ((first + i) * digits) / divisor : (first + i) * step) + 0,
  );
}

/** The fewest edges that cover `[min, max]`. The last lies beyond `max`, or with `isClosed` may be on it. */
export function edgesOver(field: Field, scale: Scale, min: number, max: number, isClosed: boolean): number[] {
  const { step, interval, timeZone, every } = scale;
  const farthest = Math.abs(min) > Math.abs(max) ? min : max;
  const bins = Math.floor(max / step) - Math.floor(min / step) + (isClosed ? 0 : 1);
  if (!(bins <= LIMITS.bins) || Math.abs(farthest) > (interval ? CALENDAR_REACH - step : step * 2 ** 50)) {
    const [from, to] = [min, max].map((cell) => show(field.decode(cell)));
    const advice = 'Use wider bins, or a domain that leaves the outlier out.';
    fail(
      'LIMIT_EXCEEDED',
      `Column ${field.label} runs from ${from} to ${to}, too far for ${LIMITS.bins} such bins. ${advice}`,
    );
  }
  const around = interval
    ? periodStarts(interval, timeZone!, every!, min, max)
    : multiplesAround(step, min, max);
  const first = around.findIndex((edge) => edge > min) - 1;
  const last = around.findIndex((edge, i) => i > first && (isClosed ? edge >= max : edge > max));
  return around.slice(first, last + 1);
}
