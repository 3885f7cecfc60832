import type { Table } from 'rx-sluice';
import type { flightSchema } from '../dashboard/sluice.js';
import type { Flight } from '../dashboard/workload.js';

export interface Tables {
  columnar: Table<typeof flightSchema>;
  /** Made by `indexRows`, for results that are whole rows. */
  objects: Table<typeof flightSchema, Flight>;
}

/** The values of one call, drawn from a random flight so that no two calls in a row are alike. */
export type Probe = Flight;

export interface Case {
  sluice(tables: Tables, probe: Probe): number;
  array(flights: Flight[], probe: Probe): number;
}

function sumOfIds(rows: { id: number }[]): number {
  let sum = 0;
  for (const { id } of rows) sum += id;
  return sum;
}

/** Each loop is written out, as a shared helper with a callback would slow the array down. */
export const READS: Record<string, Case> = {
  'Count, three predicates': {
    sluice: ({ columnar }, { distance, minute }) =>
      columnar.countWhere({
        delay: { gt: 0 },
        distance: { between: [distance >> 1, distance + 500] },
        minute: { gte: minute >> 1 },
      }),
    array(flights, { distance, minute }) {
      const [near, far, early] = [distance >> 1, distance + 500, minute >> 1];
      let count = 0;
      for (const flight of flights)
        if (flight.delay > 0 && flight.distance >= near && flight.distance <= far && flight.minute >= early)
          count++;
      return count;
    },
  },
  'Count, one category': {
    sluice: ({ columnar }, { origin }) => columnar.category('origin', origin).count(),
    array(flights, { origin }) {
      let count = 0;
      for (const flight of flights) if (flight.origin === origin) count++;
      return count;
    },
  },
  'Count, narrow range': {
    sluice: ({ columnar }, { date }) => columnar.range('date', [date, date + 3_600_000]).count(),
    array(flights, { date }) {
      const end = date + 3_600_000;
      let count = 0;
      for (const flight of flights) if (flight.date >= date && flight.date <= end) count++;
      return count;
    },
  },
  'Sum, broad range': {
    sluice: ({ columnar }, { minute }) => columnar.range('minute', { gte: minute >> 2 }).sum('distance'),
    array(flights, { minute }) {
      const early = minute >> 2;
      let sum = 0;
      for (const flight of flights) if (flight.minute >= early) sum += flight.distance;
      return sum;
    },
  },
  'Two columns of the first 20, broad': {
    sluice: ({ columnar }, { distance }) =>
      sumOfIds(
        columnar
          .range('distance', { gte: distance >> 1 })
          .select(['id', 'delay'])
          .limit(20)
          .toArray(),
      ),
    array(flights, { distance }) {
      const near = distance >> 1;
      const rows = [];
      for (const flight of flights)
        if (flight.distance >= near && rows.push({ id: flight.id, delay: flight.delay }) === 20) break;
      return sumOfIds(rows);
    },
  },
  'Two columns of the first 20, narrow': {
    sluice: ({ columnar }, { origin, destination }) =>
      sumOfIds(columnar.where({ origin, destination }).select(['id', 'delay']).limit(20).toArray()),
    array(flights, { origin, destination }) {
      const rows = [];
      for (const flight of flights) {
        if (
          flight.origin === origin &&
          flight.destination === destination &&
          rows.push({ id: flight.id, delay: flight.delay }) === 20
        )
          break;
      }
      return sumOfIds(rows);
    },
  },
  'Top 10 of a category': {
    sluice: ({ columnar }, { origin }) =>
      sumOfIds(columnar.category('origin', origin).orderBy('delay', 'desc').limit(10).toArray()),
    array: (flights, { origin }) =>
      sumOfIds(
        flights
          .filter((flight) => flight.origin === origin)
          .sort((a, b) => b.delay - a.delay)
          .slice(0, 10),
      ),
  },
  'All rows, narrow (indexRows)': {
    sluice: ({ objects }, { origin }) => objects.category('origin', origin).toArray().length,
    array: (flights, { origin }) => flights.filter((flight) => flight.origin === origin).length,
  },
  'All rows, broad (indexRows)': {
    sluice: ({ objects }, { minute }) => objects.range('minute', { gte: minute >> 1 }).toArray().length,
    array: (flights, { minute }) => flights.filter((flight) => flight.minute >= minute >> 1).length,
  },
};

/** Work that no index can help, and for which a columnar table must make row objects. */
export const UNSTRUCTURED: Record<string, Case> = {
  'All rows, broad (columnar)': {
    sluice: ({ columnar }, { minute }) => columnar.range('minute', { gte: minute >> 1 }).toArray().length,
    array: (flights, probe) => READS['All rows, broad (indexRows)'].array(flights, probe),
  },
  'Scan with a function (columnar)': {
    sluice: ({ columnar }, { delay }) =>
      columnar.filter((flight) => flight.delay * 10 > flight.distance + delay).count(),
    array: (flights, { delay }) =>
      flights.filter((flight) => flight.delay * 10 > flight.distance + delay).length,
  },
  'Scan with a function (indexRows)': {
    sluice: ({ objects }, { delay }) =>
      objects.filter((flight) => flight.delay * 10 > flight.distance + delay).count(),
    array: (flights, probe) => UNSTRUCTURED['Scan with a function (columnar)'].array(flights, probe),
  },
};
