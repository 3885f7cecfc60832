import * as flechette from '@uwdata/flechette';
import Papa from 'papaparse';
import { fromRows } from 'rx-sluice';
import { fromArrow, toArrow } from 'rx-sluice/arrow';
import { fromCsv } from 'rx-sluice/csv';
import { type FileRow, rowsOf, SHAPES } from './files/shapes.js';
import { compare, type Engine } from './support/harness.js';
import { type Measurement, timeSteps } from './support/measure.js';

const sumOfIds = (rows: FileRow[]): number => rows.reduce((sum, row) => sum + row.id, 0);

/** Small tables are loaded many times, the first of them cold. */
function timed(rows: number, work: () => number): Measurement {
  globalThis.gc!();
  return timeSteps(Math.min(100, Math.ceil(300_000 / rows)), work);
}

function csvOf(rows: FileRow[]): Uint8Array {
  const cell = (value: unknown): unknown => (value instanceof Date ? value.toISOString() : value);
  const lines = rows.map((row) => Object.values(row).map(cell).join());
  return Buffer.from([Object.keys(rows[0]).join(), ...lines].join('\n'));
}

function arrowOf(rows: FileRow[]): Uint8Array {
  const columns = Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]);
  return flechette.tableToIPC(flechette.tableFromArrays(Object.fromEntries(columns)), { format: 'file' })!;
}

const sluice: Engine = async ({ rows: count, variant = 'flights', seed }) => {
  const rows = await rowsOf(variant, count, seed);
  const [csv, arrow, table] = [csvOf(rows), arrowOf(rows), fromRows(rows)];
  const { schema } = table;
  let snapshot!: Uint8Array;
  rows.length = 0;
  return {
    fromCsv: timed(count, () => fromCsv(csv).sum('id')),
    'fromCsv with a schema': timed(count, () => fromCsv(csv, { schema }).sum('id')),
    toArrow: timed(count, () => Math.sign((snapshot = toArrow(table)).length)),
    'fromArrow, a snapshot': timed(count, () => fromArrow(snapshot).sum('id')),
    "fromArrow, another writer's": timed(count, () => fromArrow(arrow).sum('id')),
  };
};

/** Papa Parse and Flechette, called the obvious way, with an array of objects as the table. */
const byHand: Engine = async ({ rows: count, variant = 'flights', seed }) => {
  const rows = await rowsOf(variant, count, seed);
  const csv = csvOf(rows);
  let arrow!: Uint8Array;
  const write = timed(count, () => Math.sign((arrow = arrowOf(rows)).length));
  rows.length = 0;
  const parse = timed(count, () =>
    sumOfIds(Papa.parse<FileRow>(new TextDecoder().decode(csv), { header: true, dynamicTyping: true }).data),
  );
  const read = timed(count, () =>
    sumOfIds(flechette.tableFromIPC(arrow, { useDate: true }).toArray() as FileRow[]),
  );
  return {
    fromCsv: parse,
    'fromCsv with a schema': parse,
    toArrow: write,
    'fromArrow, a snapshot': read,
    "fromArrow, another writer's": read,
  };
};

await compare(
  'Files',
  { Sluice: sluice, 'by hand': byHand },
  SHAPES.flatMap((variant) => [1000, 100_000, 3_000_000].map((rows) => ({ rows, variant }))),
);
