import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import type { Table } from 'rx-sluice';
import { fromArrow } from 'rx-sluice/arrow';
import { type CsvOptions, fromCsv } from 'rx-sluice/csv';
import { fromLooseRows } from './loose-rows.js';

/** A whole number too long for a double, such as an id, stays text so that it keeps its digits. */
function keepDigits(_: string, value: unknown, { source = '' } = {}): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value;
}

function readJson(bytes: Uint8Array, settings: CsvOptions): Table {
  const rows: unknown = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes), keepDigits);
  if (!Array.isArray(rows)) throw new Error('The JSON must be an array of objects, one for each row.');
  return fromLooseRows(rows, settings);
}

async function readParquet({ buffer }: Uint8Array<ArrayBuffer>, settings: CsvOptions): Promise<Table> {
  return fromLooseRows(await parquetReadObjects({ file: buffer, compressors }), settings);
}

type Reader = (bytes: Uint8Array<ArrayBuffer>, settings: CsvOptions) => Table | Promise<Table>;

const READERS = {
  '.csv': fromCsv,
  '.tsv': fromCsv,
  '.json': readJson,
  '.arrow': (bytes) => fromArrow(bytes),
  '.parquet': readParquet,
} satisfies Record<string, Reader>;

export type Extension = keyof typeof READERS;

export async function readFile(file: File, settings: CsvOptions): Promise<Table> {
  const read: Reader | undefined = READERS[/\.\w+$/.exec(file.name.toLowerCase())?.[0] as Extension];
  if (!read) throw new Error(`Choose a file whose name ends in one of ${Object.keys(READERS).join(', ')}.`);
  if (file.size === 0) throw new Error('The file is empty.');
  const table = await read(new Uint8Array(await file.arrayBuffer()), settings);
  if (!table.exists()) throw new Error('The file has no rows.');
  return table;
}
