import { Worker } from 'node:worker_threads';
import { onTestFinished } from 'vitest';
import { bundle, PRELUDE } from './bundle.js';

/** Runs a script in a worker thread that lasts until the test ends. */
export async function startThread(script: string): Promise<Worker> {
  const text = await bundle(`${PRELUDE} import { parentPort } from 'node:worker_threads'; ${script}`);
  const worker = new Worker(new URL(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`));
  onTestFinished(async () => {
    await worker.terminate();
  });
  return worker;
}
