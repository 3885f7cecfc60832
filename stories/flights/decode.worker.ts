import { expose } from 'comlink';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import Papa from 'papaparse';
import { download } from '../shared/download.js';

const FLIGHTS = new URL('../../node_modules/vega-datasets/data/flights-3m.parquet', import.meta.url);
const AIRPORTS = new URL('../../node_modules/vega-datasets/data/airports.csv', import.meta.url);

async function readCities(): Promise<Map<string, string>> {
  const text = await (await download(AIRPORTS)).text();
  const { data } = Papa.parse<{ iata: string; city: string }>(text, { header: true });
  return new Map(data.map(({ iata, city }) => [iata, city]));
}

const sources = Promise.all([download(FLIGHTS).then((response) => response.arrayBuffer()), readCities()]);

/** The rows from `rowStart` to the end of their Parquet row group, as typed arrays, which are cheap to post. */
async function decode(rowStart: number) {
  const [file, cities] = await sources;
  let rowEnd = 0;
  for (const group of parquetMetadata(file).row_groups)
    if (rowEnd <= rowStart) rowEnd += Number(group.num_rows);
  const parsers = { timestampFromMicroseconds: (micros: bigint) => Number(micros) / 1000 };
  const rows = await parquetReadObjects({ file, compressors, parsers, rowStart, rowEnd });

  const place = (code: string): string => `${code} ${cities.get(code) ?? ''}`.trim();
  const routes: { origin: string; route: string }[] = [];
  const routeIds = new Map<string, number>();
  const [date, delay, distance, routeId] = Array.from({ length: 4 }, () => new Float64Array(rows.length));
  rows.forEach((row, i) => {
    const pair = row.origin + row.destination;
    if (!routeIds.has(pair)) {
      routeIds.set(pair, routes.length);
      routes.push({ origin: row.origin, route: `${place(row.origin)} → ${place(row.destination)}` });
    }
    date[i] = row.date;
    delay[i] = Number(row.delay);
    distance[i] = Number(row.distance);
    routeId[i] = routeIds.get(pair)!;
  });
  return { date, delay, distance, routeId, routes };
}

export type Decode = typeof decode;

expose(decode);
