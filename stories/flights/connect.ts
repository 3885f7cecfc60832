import { connectTable } from 'rx-sluice/worker';
import { takeWhile } from 'rxjs';
import type { Page } from '../shared/page.js';
import { FLIGHT_COUNT, type Flights, type flightSchema } from './schema.js';

/** A table in a worker that lasts as long as the page. */
export async function connectFlights(page: Page): Promise<Flights> {
  const worker = new Worker(new URL('./table.worker.ts', import.meta.url), { type: 'module' });
  const flights = await connectTable<typeof flightSchema>(worker);
  page.onLeave(() => {
    flights.dispose();
    worker.terminate();
  });
  await flights
    .count$()
    .pipe(takeWhile((count) => count < FLIGHT_COUNT))
    .forEach((count) => page.progress(count / FLIGHT_COUNT));
  return flights;
}
