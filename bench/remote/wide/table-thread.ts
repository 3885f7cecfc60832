import { workerData } from 'node:worker_threads';
import { fromRows } from 'rx-sluice';
import { exposeTable } from 'rx-sluice/worker';
import { makeItems, schema } from '../../wide/rows.js';

exposeTable(fromRows(schema, makeItems(workerData.rows, workerData.seed)));
