import type { Query, Row, Schema, Table } from 'rx-sluice';
import type { CsvOptions } from 'rx-sluice/csv';
import { connectTable } from 'rx-sluice/worker';
import type { Extension } from './read-file.js';

export type FileTable = Table<Schema, Row<Schema>, 'async'>;
export type FileQuery = Query<Schema, Row<Schema>, Row<Schema>, 'async'>;

export const EXTENSIONS: Extension[] = ['.csv', '.tsv', '.json', '.arrow', '.parquet'];

/** Reads a file in a worker, which keeps the table until `signal` aborts. So a large file never pauses the page. */
export async function openFile(file: File, settings: CsvOptions, signal: AbortSignal): Promise<FileTable> {
  signal.throwIfAborted();
  const worker = new Worker(new URL('./file.worker.ts', import.meta.url), { type: 'module' });
  let table: FileTable | undefined;
  signal.addEventListener('abort', () => {
    table?.dispose();
    worker.terminate();
  });
  const refusal = new Promise<never>((_, reject) => {
    worker.onmessage = ({ data }) => data.problem && reject(new Error(data.problem));
  });
  worker.postMessage({ file, settings });
  table = await Promise.race([connectTable(worker), refusal]);
  return table;
}
