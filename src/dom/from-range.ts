import type { Observable } from 'rxjs';
import { DAY } from '../schema/dates.js';
import { refuse } from './arguments.js';
import { EDITS, events, watch } from './watch.js';

/** Both ends are included, and `null` is an open end. Dates are epoch milliseconds, and times count them from midnight. */
export type RangeEnds = [low: number | null, high: number | null];

const TYPES = ['number', 'range', 'date', 'week', 'month', 'datetime-local', 'time'];

/** The first and last value that an input stands for: a date is a whole day in UTC. */
function spanOf(input: HTMLInputElement | null): [first: number, last: number] | undefined {
  if (!input || Number.isNaN(input.valueAsNumber)) return undefined;
  const { type, valueAsNumber: value } = input;
  if (type === 'month') return [Date.UTC(1970, value), Date.UTC(1970, value + 1) - 1];
  return [value, type === 'date' ? value + DAY - 1 : type === 'week' ? value + 7 * DAY - 1 : value];
}

/**
 * The range between two number, range, date or time inputs, in either order. Give one alone, or `null` for the other,
 * to leave an end open. Emits `null` while all are empty.
 *
 * @example
 * flights.range('delay', fromRange(minSlider, maxSlider)).range('date', fromRange(null, untilInput));
 */
export function fromRange(
  low: HTMLInputElement | null,
  high: HTMLInputElement | null = null,
): Observable<RangeEnds | null> {
  const inputs = [low, high].filter((input) => input !== null);
  const wrong = inputs.findIndex((input) => !TYPES.includes(input?.type));
  if (inputs.length === 0 || wrong >= 0) {
    refuse('fromRange', `inputs of type ${TYPES.join(', ')}`, wrong >= 0 ? inputs[wrong] : null);
  }
  return watch(inputs, events(inputs, EDITS), (): RangeEnds | null => {
    const [from, to] = [spanOf(low), spanOf(high)];
    if (from && to) return from[0] > to[1] ? [to[0], from[1]] : [from[0], to[1]];
    return from || to ? [from?.[0] ?? null, to?.[1] ?? null] : null;
  });
}
