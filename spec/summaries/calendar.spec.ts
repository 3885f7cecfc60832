import fc from 'fast-check';
import { column, fromRows, type Interval } from 'rx-sluice';
import { Temporal } from 'temporal-polyfill';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { seeded } from '../arbitraries.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

/** A zone and a day near one of its awkward clock changes. */
const CHANGES = [
  ['America/Havana', '2023-11-05'], // Midnight comes twice.
  ['America/Havana', '2023-03-12'], // Midnight is skipped.
  ['America/Havana', '2020-11-01'], // A month begins twice.
  ['Australia/Lord_Howe', '2023-04-01'], // Half an hour back.
  ['Australia/Lord_Howe', '2023-09-30'],
  ['Pacific/Apia', '2011-12-30'], // A whole day is skipped.
  ['America/Sao_Paulo', '2017-10-15'],
  ['America/Sao_Paulo', '2018-02-18'], // The last hour of the day comes twice.
  ['Asia/Kathmandu', '1985-12-31'], // A year begins at 00:15.
  ['America/St_Johns', '2010-11-07'], // From 00:01 back into the day before.
  ['Europe/Paris', '2024-10-27'],
  ['UTC', '1969-12-31'],
];

/** The first instant of each period, from a year or more before `around` to as long after. */
function startsAround(around: string, timeZone: string, interval: Exclude<Interval, 'hour'>): number[] {
  const date = Temporal.PlainDate.from(around);
  const origin = {
    day: date,
    week: date.subtract({ days: date.dayOfWeek - 1 }),
    month: date.with({ day: 1 }),
    year: date.with({ month: 1, day: 1 }),
  }[interval];
  const starts = Array.from(
    { length: 13 },
    (_, i) => origin.add({ [`${interval}s`]: i - 6 }).toZonedDateTime(timeZone).epochMilliseconds,
  );
  return [...new Set(starts)];
}

/** Every instant at which the clock shows a full hour, or jumps over one. */
function hoursAround(around: string, timeZone: string): number[] {
  const wallAt = (instant: number) =>
    instant +
    Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(timeZone).offsetNanoseconds / 1e6;
  const quarters = Array.from({ length: 6 * 96 }, (_, i) => Date.parse(around) - 3 * DAY + (i * HOUR) / 4);
  return quarters.filter(
    (at) => wallAt(at) % HOUR === 0 || Math.floor(wallAt(at) / HOUR) > Math.floor(wallAt(at - 1) / HOUR),
  );
}

afterEach(() => vi.unstubAllEnvs());

describe.each(CHANGES)('in %s around %s', (timeZone, around) => {
  it.each<Interval>(['hour', 'day', 'week', 'month', 'year'])(
    '%s bins are right, whatever the host’s zone',
    (interval) => {
      const starts =
        interval === 'hour' ? hoursAround(around, timeZone) : startsAround(around, timeZone, interval);
      const instant = fc
        .tuple(fc.integer({ min: -160, max: 160 }), fc.integer({ min: -1, max: 0 }))
        .map(([quarters, nudge]) => Date.parse(around) + (quarters * HOUR) / 4 + nudge);
      const host = fc.constantFrom('America/Los_Angeles', 'Pacific/Kiritimati', 'UTC');

      const property = fc.property(
        fc.array(instant, { minLength: 1, maxLength: 5 }),
        host,
        (instants, hostZone) => {
          vi.stubEnv('TZ', hostZone);
          const expected = starts
            .slice(1)
            .map((end, i) => [starts[i], end])
            .filter(([start, end]) => end > Math.min(...instants) && start <= Math.max(...instants))
            .map(([start, end]) => ({
              x0: new Date(start),
              x1: new Date(end),
              count: instants.filter((at) => at >= start && at < end).length,
            }));
          const rows = fromRows(
            { at: column.date() },
            instants.map((at) => ({ at })),
          );
          expect(rows.histogram('at', { interval, timeZone })).toEqual(expected);
        },
      );
      fc.assert(property, seeded(interval === 'hour' ? 8 : 20));
    },
  );
});
