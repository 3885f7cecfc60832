import { connectTable } from 'rx-sluice/worker';
import type { Setting } from '../../support/harness.js';
import { schema } from '../../wide/rows.js';
import { startThread } from '../thread.js';
import { askingAgain, type Calls, type Contender } from './contender.js';
import { sluice } from './sluice.js';

export function tableInWorker(setting: Setting): Promise<Contender> {
  const worker = startThread(new URL('table-thread.ts', import.meta.url), setting);
  return sluice(() => connectTable(worker, schema), setting.rows);
}

export async function arrayInWorker(setting: Setting): Promise<Contender> {
  const worker = startThread(new URL('array-thread.ts', import.meta.url), setting);
  const waiting: ((answer: any) => void)[] = [];
  worker.on('message', (answer) => waiting.shift()!(answer));
  const ask = (name: string | symbol, ...parameters: unknown[]): Promise<any> =>
    new Promise((resolve) => (waiting.push(resolve), worker.postMessage([name, parameters])));
  const calls = new Proxy({} as Calls, { get: (_, name) => ask.bind(undefined, name) });
  await calls.connect();
  return {
    calls,
    read: (name, low) => ask('read', name, low),
    watch: askingAgain(
      calls,
      async (name, low, isFirst) => (await ask('read', name, low, { isFirst })).result,
    ),
  };
}
