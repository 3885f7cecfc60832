import { Worker } from 'node:worker_threads';

/** Runs a TypeScript module in a worker thread. */
export function startThread(module: URL, workerData: unknown): Worker {
  const script = `import('tsx/esm/api').then(({ register }) => (register(), import(${JSON.stringify(module)})))`;
  return new Worker(script, { eval: true, workerData });
}
