import type { CsvOptions } from 'rx-sluice/csv';
import { exposeTable } from 'rx-sluice/worker';
import { readFile } from './read-file.js';

addEventListener('message', ({ data: { file, csv } }: MessageEvent<{ file?: File; csv: CsvOptions }>) => {
  // The other messages are Sluice's own.
  if (file) readFile(file, csv).then(exposeTable, (error: Error) => postMessage({ problem: error.message }));
});
