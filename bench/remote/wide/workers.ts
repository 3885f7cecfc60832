import type { Worker } from 'node:worker_threads';
import { connectTable } from 'rx-sluice/worker';
import type { Setting } from '../../support/harness.js';
import { schema } from '../../wide/rows.js';
import { startThread } from '../thread.js';
import { askingAgain, type Calls, type Contender } from './contender.js';
import { noteSchema } from './notes.js';
import { sluice } from './sluice.js';
import { type NoteSearch, searchByHand, searchOfTable } from './text-workload.js';

type Ask = (name: string | symbol, ...parameters: unknown[]) => Promise<any>;

const start = (file: string, setting: Setting): Worker =>
  startThread(new URL(file, import.meta.url), setting);

/** Resolves once the worker has its rows. */
async function askerOf(worker: Worker): Promise<Ask> {
  const waiting: ((answer: any) => void)[] = [];
  worker.on('message', (answer) => waiting.shift()!(answer));
  const ask: Ask = (name, ...parameters) =>
    new Promise((resolve) => (waiting.push(resolve), worker.postMessage([name, parameters])));
  await ask('connect');
  return ask;
}

export function tableInWorker(setting: Setting): Promise<Contender> {
  const worker = start('table-thread.ts', setting);
  return sluice(() => connectTable(worker, schema), setting.rows);
}

export async function arrayInWorker(setting: Setting): Promise<Contender> {
  const ask = await askerOf(start('array-thread.ts', setting));
  const calls = new Proxy({} as Calls, { get: (_, name) => ask.bind(undefined, name) });
  return {
    calls,
    read: (name, low) => ask('read', name, low),
    watch: askingAgain(
      calls,
      async (name, low, isFirst) => (await ask('read', name, low, { isFirst })).result,
    ),
  };
}

export async function noteTableInWorker(setting: Setting): Promise<NoteSearch> {
  return searchOfTable(await connectTable(start('table-thread.ts', setting), noteSchema));
}

export async function noteArrayInWorker(setting: Setting): Promise<NoteSearch> {
  const ask = await askerOf(start('note-thread.ts', setting));
  return {
    ...searchByHand(
      (search) => ask('count', search),
      (search) => ask('firstPage', search),
    ),
    createUniqueIndex: () => ask('createUniqueIndex'),
  };
}
