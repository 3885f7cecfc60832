import { column, type Row, type Table } from 'rx-sluice';

export const flightSchema = {
  date: column.date(),
  /** Of the day, from midnight. */
  minute: column.number(),
  delay: column.number(),
  distance: column.number(),
  origin: column.category(),
  route: column.text(),
};

export type Flight = Row<typeof flightSchema>;

/** A table of flights, on this thread or in a worker. */
export type Flights = Table<typeof flightSchema, Flight, 'sync' | 'async'>;

export const FLIGHT_COUNT = 3_000_000;

export const FLIGHTS_CREDIT =
  'Flights: U.S. Bureau of Transportation Statistics, 2001. Airports: Federal Aviation Administration. Both from vega-datasets.';
