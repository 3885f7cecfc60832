import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { asyncBufferFromFile, parquetRead } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import type { Flight } from '../dashboard/workload.js';
import { seeded, shuffle } from './random.js';

/** US flights from the Bureau of Transportation Statistics, as `vega-datasets` ships them. */
export interface FlightColumns {
  date: Float64Array;
  delay: Int16Array;
  distance: Int16Array;
  origin: Uint16Array;
  destination: Uint16Array;
  airports: string[];
}

const modules = join(dirname(createRequire(import.meta.url).resolve('rxjs/package.json')), '..');
const cache = join(modules, '.cache', 'rx-sluice', 'flights.bin');

async function decode(): Promise<FlightColumns> {
  const file = await asyncBufferFromFile(join(modules, 'vega-datasets', 'data', 'flights-3m.parquet'));
  const raw: Record<string, unknown[]> = { date: [], delay: [], distance: [], origin: [], destination: [] };
  await parquetRead({
    file,
    compressors,
    onChunk({ columnName, columnData, rowStart }) {
      const values = raw[columnName];
      if (values.length < rowStart + columnData.length) values.length = rowStart + columnData.length;
      for (let i = 0; i < columnData.length; i++) values[rowStart + i] = columnData[i];
    },
  });
  const airports = [...new Set([...raw.origin, ...raw.destination] as string[])];
  const codes = new Map<unknown, number>(airports.map((airport, code) => [airport, code]));
  return {
    date: Float64Array.from(raw.date, Number),
    delay: Int16Array.from(raw.delay, Number),
    distance: Int16Array.from(raw.distance, Number),
    origin: Uint16Array.from(raw.origin, (airport) => codes.get(airport)!),
    destination: Uint16Array.from(raw.destination, (airport) => codes.get(airport)!),
    airports,
  };
}

/** Decoding the Parquet file takes seconds, so its columns are kept for the next process. */
export async function flightColumns(): Promise<FlightColumns> {
  if (!existsSync(cache)) {
    mkdirSync(dirname(cache), { recursive: true });
    writeFileSync(`${cache}.${process.pid}`, serialize(await decode()));
    renameSync(`${cache}.${process.pid}`, cache);
  }
  return deserialize(readFileSync(cache)) as FlightColumns;
}

/** The first `count` flights as objects. Past 3M they repeat, each time 26 weeks later. */
export async function loadFlights(
  count: number,
  { variant, seed = 1 }: { variant?: string; seed?: number } = {},
): Promise<Flight[]> {
  const { date, delay, distance, origin, destination, airports } = await flightColumns();
  const ids = Array.from({ length: count }, (_, id) => id);
  return (variant === 'shuffled' ? shuffle(ids, seeded(seed)) : ids).map((id) => {
    const i = id % date.length;
    return {
      id,
      date: date[i] + Math.floor(id / date.length) * 26 * 7 * 86_400_000,
      minute: (Math.floor(date[i] / 60_000) % 1440) | 0,
      delay: delay[i],
      distance: distance[i],
      origin: airports[origin[i]],
      destination: airports[destination[i]],
    };
  });
}
