import { parseArgs } from 'node:util';
import { compareEngines } from './browser/engines.js';
import { countLongTasks } from './browser/long-tasks.js';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string' },
    rows: { type: 'string', default: '1000000' },
    seed: { type: 'string', default: '1' },
    runs: { type: 'string', default: '1' },
    variant: { type: 'string' },
  },
});

if (flags.only !== 'long-tasks')
  await compareEngines(Number(flags.rows), Number(flags.seed), Number(flags.runs), flags.variant);
if (flags.only !== 'engines') await countLongTasks();
