import { fail, messageOf, show } from '../schema/errors.js';

/* All that differs between Web Workers and Node worker threads. */

interface NodeWorker {
  readonly threadId: number;
  postMessage(message: any, transfer?: any): void;
  on(event: any, listener: (value: any) => void): unknown;
  off(event: any, listener: (value: any) => void): unknown;
}

interface WebWorker {
  postMessage(message: any, transfer?: any): void;
  addEventListener(event: any, listener: (event: any) => void): void;
  removeEventListener(event: any, listener: (event: any) => void): void;
  dispatchEvent(event: any): unknown;
  terminate(): void;
}

/** A Web Worker, or a `Worker` of `node:worker_threads`. */
export type AnyWorker = NodeWorker | WebWorker;

export interface Listener {
  message(data: unknown): void;
  /** `how` completes "The worker …". */
  death(how: string, cause?: unknown): void;
}

/** Listens to a worker from outside until the signal aborts. */
export function listenTo(worker: AnyWorker, listener: Listener, signal: AbortSignal): void {
  if (typeof worker?.postMessage !== 'function')
    fail('INVALID_VALUE', `connectTable takes a Worker, not ${show(worker)}.`);
  const handlers = 'on' in worker ? nodeHandlers(listener) : webHandlers(listener);
  for (const [event, handler] of Object.entries(handlers)) {
    if ('on' in worker) worker.on(event, handler);
    else worker.addEventListener(event, handler);
    signal.addEventListener('abort', () =>
      'on' in worker ? worker.off(event, handler) : worker.removeEventListener(event, handler),
    );
  }
  if (!('on' in worker)) announceTermination(worker);
  if ('on' in worker ? worker.threadId === -1 : terminated.has(worker)) listener.death('has exited');
}

const TERMINATED = 'sluice-terminated';
const announcing = new WeakSet<WebWorker>();
const terminated = new WeakSet<WebWorker>();

/** A Web Worker has no event for this, and may be stopped before it can take a lock. */
function announceTermination(worker: WebWorker): void {
  if (announcing.has(worker)) return;
  announcing.add(worker);
  const terminate = worker.terminate.bind(worker);
  worker.terminate = () => {
    terminate();
    terminated.add(worker);
    worker.dispatchEvent(new Event(TERMINATED));
  };
}

type Handlers = Record<string, (event: any) => void>;

function nodeHandlers(listener: Listener): Handlers {
  return {
    message: (data) => listener.message(data),
    error: (error) => listener.death(`failed: ${messageOf(error)}`, error),
    exit: (code: number) => listener.death(`exited with code ${code}`),
  };
}

function webHandlers(listener: Listener): Handlers {
  return {
    message: ({ data }: MessageEvent) => listener.message(data),
    error: ({ message = 'its script did not load' }: Partial<ErrorEvent>) =>
      listener.death(`failed: ${message}`),
    [TERMINATED]: () => listener.death('was terminated'),
  };
}

/** The way to the thread that started this one. */
export function parentOfThread(): Pick<MessagePort, 'postMessage' | 'addEventListener'> {
  const parent =
    'DedicatedWorkerGlobalScope' in globalThis
      ? globalThis
      : globalThis.process?.getBuiltinModule('node:worker_threads').parentPort;
  if (parent) return parent as unknown as MessagePort;
  return fail('UNSUPPORTED', 'Call exposeTable inside a Web Worker or a Node worker thread.');
}

/** Takes a Web Lock that is freed when this Web Worker ends, however it ends. Only secure pages have locks. */
export function holdLifeLock(): Promise<string | undefined> {
  const locks = 'DedicatedWorkerGlobalScope' in globalThis ? navigator.locks : undefined;
  if (!locks) return Promise.resolve(undefined);
  const name = `rx-sluice-${crypto.randomUUID()}`;
  return new Promise((resolve) => {
    locks.request(name, () => new Promise(() => resolve(name))).catch(() => resolve(undefined));
  });
}

export function whenLockIsFreed(name: string, listener: Listener, signal: AbortSignal): void {
  // The request is rejected when the signal aborts.
  navigator.locks.request(name, { signal }, () => listener.death('has closed')).catch(() => {});
}
