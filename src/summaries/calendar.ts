import type { Interval } from '../query/bins.js';
import { DAY, HOUR } from '../schema/dates.js';
import { partitionPoint } from '../sets/arrays.js';

/* Calendar periods in a time zone. *Wall* time is what a clock there shows, written as if it were UTC. */

/** The usual length of each interval, in milliseconds. */
export const LENGTHS: Record<Interval, number> = {
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30.436875 * DAY,
  year: 365.2425 * DAY,
};

type OffsetAt = (instant: number) => number;

const zones = new Map<string, OffsetAt>([['UTC', () => 0]]);

function offsetsOf(timeZone: string): OffsetAt {
  if (!zones.has(timeZone)) {
    const format = new Intl.DateTimeFormat('en-US', {
      timeZone,
      year: 'numeric',
      timeZoneName: 'longOffset',
    });
    zones.set(timeZone, (instant) => {
      const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(?:(.)(\d+):(\d+)(?::(\d+))?)?$/.exec(
        format.format(instant),
      )!;
      return (sign === '+' ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
    });
  }
  return zones.get(timeZone)!;
}

function floorTo(value: number, unit: number): number {
  return Math.floor(value / unit) * unit;
}

/** The wall time at which the period `periods` after the one with `wall` begins. Weeks begin on Monday. */
function wallStart(interval: Interval, wall: number, periods: number): number {
  if (interval === 'week') return floorTo(wall - 4 * DAY, 7 * DAY) + (4 + 7 * periods) * DAY;
  if (interval === 'hour' || interval === 'day')
    return floorTo(wall, LENGTHS[interval]) + periods * LENGTHS[interval];
  const date = new Date(floorTo(wall, DAY));
  return date.setUTCMonth(interval === 'month' ? date.getUTCMonth() + periods : 12 * periods, 1);
}

/** The instants at which a clock shows `wall`: two if it is set back, and the moment of the jump if it skips it. */
function instantsOf(wall: number, offsetAt: OffsetAt): number[] {
  const [before, after] = [offsetAt(wall - DAY), offsetAt(wall + DAY)];
  if (before === after) return [wall - before];
  const shown = [wall - before, wall - after].filter((instant) => instant + offsetAt(instant) === wall);
  if (shown.length > 0) return shown;
  const earliest = wall - after;
  return [earliest + partitionPoint(0, after - before, (elapsed) => offsetAt(earliest + elapsed) === before)];
}

/** The starts of the periods from before `min` to after `max`, ascending, `every` periods apart. */
export function periodStarts(
  interval: Interval,
  timeZone: string,
  every: number,
  min: number,
  max: number,
): number[] {
  const offsetAt = offsetsOf(timeZone);
  // A clock that is set back makes later instants show earlier times, so look a little beyond both ends.
  const margin = interval === 'hour' ? 3 : 1;
  const origin = min + offsetAt(min);
  const date = new Date(origin);
  const misalignment =
    (((interval === 'year' ? date.getUTCFullYear() : date.getUTCMonth()) % every) + every) % every;
  const starts: number[] = [];
  for (let periods = -misalignment - margin * every, beyond = 0; beyond < margin; periods += every) {
    const instants = instantsOf(wallStart(interval, origin, periods), offsetAt);
    // A repeated hour is a bin of its own; a repeated midnight starts no second day.
    starts.push(...(interval === 'hour' ? instants : instants.slice(0, 1)));
    if (instants[0] > max) beyond++;
  }
  return [...new Set(starts)].sort((a, b) => a - b);
}
