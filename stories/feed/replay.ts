import { column, table } from 'rx-sluice';
import { BehaviorSubject } from 'rxjs';
import type { NewFlight } from '../flights/load.js';
import { MINUTE } from '../shared/format.js';

const MILES_PER_MINUTE = 8;
const START = Date.UTC(2001, 0, 2, 9);

const schema = {
  id: column.number({ key: true }),
  departed: column.date(),
  origin: column.category(),
  route: column.text(),
  distance: column.number(),
  milesLeft: column.number(),
};

/** Replays real departures as a feed. Each minute, flights take off, move on and land. */
export function replay(departures: readonly NewFlight[]) {
  const airborne = table(schema);
  const clock$ = new BehaviorSubject(START);

  function moveTo(now: number): void {
    const positions = departures.flatMap(({ date, origin, route, distance }, id) => {
      const milesLeft = distance - ((now - date) / MINUTE) * MILES_PER_MINUTE;
      return date <= now && milesLeft > 0 ? { id, departed: date, origin, route, distance, milesLeft } : [];
    });
    // The writes and the clock are one step, and subscribers see only the rows that really differ.
    airborne.transaction(() => {
      airborne.replaceAll(positions);
      clock$.next(now);
    });
  }

  moveTo(START);
  const tick = (): void => moveTo(clock$.value < departures.at(-1)!.date ? clock$.value + MINUTE : START);
  return { airborne, clock$, tick };
}
