import { wrap } from 'comlink';
import { type NewRow, table, type Table } from 'rx-sluice';
import { breathe } from '../shared/download.js';
import { DAY, MINUTE } from '../shared/format.js';
import type { Page } from '../shared/page.js';
import type { Decode } from './decode.worker.js';
import { flightSchema } from './schema.js';

const SLICE = 20_000;

export type NewFlight = NewRow<typeof flightSchema> & { date: number };

/** The first `count` flights by date, in slices that each take less than a frame or two to insert. */
export async function* readFlights(count: number, signal?: AbortSignal): AsyncGenerator<NewFlight[]> {
  const worker = new Worker(new URL('./decode.worker.ts', import.meta.url), { type: 'module' });
  const decode = wrap<Decode>(worker);
  try {
    for (let done = 0, next = decode(0); done < count;) {
      const { date, delay, distance, routeId, routes } = await next;
      const length = Math.min(date.length, count - done);
      if (length === 0) throw new Error(`The file has ${done} flights, not ${count}.`);
      done += length;
      if (done < count) next = decode(done);
      for (let start = 0; start < length; start += SLICE) {
        const slice: NewFlight[] = [];
        for (let i = start; i < Math.min(length, start + SLICE); i++) {
          const { origin, route } = routes[routeId[i]];
          const minute = (date[i] % DAY) / MINUTE;
          slice.push({ date: date[i], minute, delay: delay[i], distance: distance[i], origin, route });
        }
        yield slice;
        await breathe(signal);
      }
    }
  } finally {
    worker.terminate();
  }
}

/** A table on this thread that lasts as long as the page. */
export async function loadFlights(page: Page, count: number): Promise<Table<typeof flightSchema>> {
  const flights = table(flightSchema);
  page.onLeave(() => flights.dispose());
  for await (const slice of readFlights(count, page.signal)) {
    flights.insertMany(slice);
    page.progress(flights.count() / count);
  }
  return flights;
}
