import { workerData } from 'node:worker_threads';
import { fromRows } from 'rx-sluice';
import { exposeTable } from 'rx-sluice/worker';
import { makeItems, schema } from '../../wide/rows.js';
import { makeNotes, noteSchema } from './notes.js';

const { rows, seed, variant } = workerData;
if (variant === 'text') exposeTable(fromRows(noteSchema, makeNotes(rows, seed)));
else exposeTable(fromRows(schema, makeItems(rows, seed)));
