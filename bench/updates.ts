import { BTreeIndex, createCollection, createLiveQueryCollection, gte } from '@tanstack/db';
import { fromRows } from 'rx-sluice';
import { flightSchema } from './dashboard/sluice.js';
import type { Flight } from './dashboard/workload.js';
import { loadFlights } from './support/flights.js';
import { compare, type Engine } from './support/harness.js';
import { timeSteps } from './support/measure.js';
import { seeded } from './support/random.js';

/** Subscribes `hear` to the flights that are not early, and returns a function that sets one flight's delay. */
type Subject = (
  flights: Flight[],
  hear: (id: number, delay: number) => void,
) => Promise<(flight: Flight, delay: number) => void>;

/** What `hear` gets as the delay of a flight that left the result. */
const GONE = -1;

const sluice: Subject = async (rows, hear) => {
  const flights = fromRows(flightSchema, rows);
  flights
    .range('delay', { gte: 0 })
    .changes$()
    .subscribe(({ added, updated, removed, reset }) => {
      if (reset) return;
      for (const { id, delay } of added) hear(id, delay);
      for (const { id, delay } of updated) hear(id, delay);
      for (const id of removed.keys()) hear(id, GONE);
    });
  return ({ id }, delay) => void flights.updateBy('id', id, { delay });
};

/** Writes go through the sync interface, which skips the cost of optimistic transactions. */
const tanstack: Subject = async (rows, hear) => {
  let write!: (type: 'insert' | 'update', flights: Flight[]) => void;
  const flights = createCollection<Flight, number>({
    getKey: (flight) => flight.id,
    startSync: true,
    sync: {
      rowUpdateMode: 'full',
      sync(source) {
        write = (type, values) => {
          source.begin();
          for (const value of values) source.write({ type, value });
          void source.commit();
        };
        write('insert', rows);
        source.markReady();
      },
    },
  });
  flights.createIndex((flight) => flight.delay, { indexType: BTreeIndex });
  const late = createLiveQueryCollection((query) =>
    query.from({ flight: flights }).where(({ flight }) => gte(flight.delay, 0)),
  );
  await late.preload();
  late.subscribeChanges(
    (changes) => {
      for (const { type, value } of changes) hear(value.id, type === 'delete' ? GONE : value.delay);
    },
    { includeInitialState: true },
  );
  return (flight, delay) => write('update', [{ ...flight, delay }]);
};

function engine(subject: Subject): Engine {
  return async (setting) => {
    const flights = await loadFlights(setting.rows, setting);
    const random = seeded(setting.seed);
    let heard = 0;
    const update = await subject(flights, (id, delay) => (heard += id + 31 * delay));
    const step = (): number => {
      heard = 0;
      update(flights[Math.floor(random() * flights.length)], Math.floor(random() * 120) - 40);
      return heard;
    };
    return { 'The first 5,000': timeSteps(5000, step), 'One update to its diff': timeSteps(30_000, step) };
  };
}

await compare('Updates', { Sluice: engine(sluice), 'TanStack DB': engine(tanstack) }, [{ rows: 100_000 }]);
