import * as flechette from '@uwdata/flechette';
import Papa from 'papaparse';
import { fromRows } from 'rx-sluice';
import { fromArrow, toArrow } from 'rx-sluice/arrow';
import { fromCsv } from 'rx-sluice/csv';
import { loadFlights } from './support/flights.js';
import { compare, type Engine, type Setting } from './support/harness.js';
import { type Measurement, timeSteps } from './support/measure.js';
import { seeded } from './support/random.js';

type Row = Record<string, unknown> & { date: Date; delay: number };

/** Flights, or with the variant `distinct`, rows in which no number, instant or string repeats. */
async function rowsFor({ rows, variant, seed }: Setting): Promise<Row[]> {
  const random = seeded(seed);
  return (await loadFlights(rows)).map(({ id, date, delay, distance, origin, destination }) =>
    variant === 'distinct'
      ? {
          id,
          date: new Date(date + id),
          delay,
          distance: distance * random(),
          email: `user${id}@example.org`,
        }
      : { id, date: new Date(date), delay, distance, origin, destination },
  );
}

const totalDelay = (rows: Row[]): number => rows.reduce((sum, row) => sum + row.delay, 0);

/** Small tables are loaded many times, the first of them cold. */
function timed({ rows }: Setting, work: () => number): Measurement {
  globalThis.gc!();
  return timeSteps(Math.min(100, Math.ceil(300_000 / rows)), work);
}

/** The same files for each engine, neither written by Sluice. */
function filesOf(rows: Row[]): { csv: string; arrow: Uint8Array } {
  const lines = rows.map((row) => Object.values({ ...row, date: row.date.toISOString() }).join());
  return { csv: [Object.keys(rows[0]).join(), ...lines].join('\n'), arrow: arrowOf(rows) };
}

function arrowOf(rows: Row[]): Uint8Array {
  const columns = Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]);
  return flechette.tableToIPC(flechette.tableFromArrays(Object.fromEntries(columns)), { format: 'file' })!;
}

const sluice: Engine = async (setting) => {
  const rows = await rowsFor(setting);
  const { csv, arrow } = filesOf(rows);
  const table = fromRows(rows);
  const snapshot = toArrow(table);
  return {
    'fromRows(rows)': timed(setting, () => fromRows(rows).sum('delay')),
    fromCsv: timed(setting, () => fromCsv(csv).sum('delay')),
    toArrow: timed(setting, () => Math.sign(toArrow(table).length)),
    'fromArrow, a snapshot': timed(setting, () => fromArrow(snapshot).sum('delay')),
    "fromArrow, another writer's": timed(setting, () => fromArrow(arrow).sum('delay')),
  };
};

/** The same libraries, called the obvious way, with an array of objects as the table. */
const byHand: Engine = async (setting) => {
  const rows = await rowsFor(setting);
  const { csv, arrow } = filesOf(rows);
  const readArrow = timed(setting, () =>
    totalDelay(flechette.tableFromIPC(arrow, { useDate: true }).toArray() as Row[]),
  );
  return {
    'fromRows(rows)': timed(setting, () =>
      totalDelay(rows.map((row) => ({ ...row, date: new Date(row.date) }))),
    ),
    fromCsv: timed(setting, () =>
      totalDelay(Papa.parse<Row>(csv, { header: true, dynamicTyping: true }).data),
    ),
    toArrow: timed(setting, () => Math.sign(arrowOf(rows).length)),
    'fromArrow, a snapshot': readArrow,
    "fromArrow, another writer's": readArrow,
  };
};

await compare('Files', { Sluice: sluice, 'by hand': byHand }, [
  { rows: 1000 },
  { rows: 100_000 },
  { rows: 1_000_000 },
  { rows: 1_000_000, variant: 'distinct' },
]);
