import type { CsvOptions } from 'rx-sluice/csv';
import { exposeTable } from 'rx-sluice/worker';
import { readFile } from './read-file.js';

addEventListener(
  'message',
  ({ data: { file, settings } }: MessageEvent<{ file?: File; settings: CsvOptions }>) => {
    // The other messages are Sluice's own.
    if (file)
      readFile(file, settings).then(exposeTable, (error: Error) => postMessage({ problem: error.message }));
  },
);
