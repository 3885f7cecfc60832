import { type Remote, wrap } from 'comlink';
import { Subject } from 'rxjs';
import { SluiceError } from '../schema/errors.js';
import { type Calls, CHANGED, errorOf, type Greeting, type Reply, uncopyable } from './protocol.js';
import { type AnyWorker, type Listener, listenTo, whenLockIsFreed } from './threads.js';

/** A private channel to a worker's table. Calls wait for the worker to be ready, and fail once it has died. */
export class Connection implements Listener {
  /** Emits when the worker has news, and fails when it dies. */
  readonly changes$: Subject<void> = new Subject();
  private readonly worker: AnyWorker;
  private readonly port: MessagePort;
  private readonly dispatch: Remote<(name: string, parameters: unknown[]) => Reply<unknown>>;
  private readonly pending = new Set<(error: unknown) => void>();
  private readonly ending = new AbortController();
  /** The worker's end of the channel, until it is ready to take it. */
  private farPort: MessagePort | undefined;

  constructor(worker: AnyWorker) {
    const { port1, port2 } = new MessageChannel();
    this.worker = worker;
    this.port = port1;
    this.farPort = port2;
    listenTo(worker, this, this.ending.signal);
    this.dispatch = wrap(port1);
    port1.addEventListener('message', ({ data }) => data === CHANGED && this.changes$.next());
    port1.start();
    worker.postMessage({ sluice: 'hello' } satisfies Greeting);
  }

  call<Name extends keyof Calls>(
    name: Name,
    ...parameters: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>> {
    return new Promise((resolve, reject) => {
      this.ending.signal.throwIfAborted();
      this.pending.add(reject);
      void this.dispatch(name, parameters)
        .then(
          (reply) => ('value' in reply ? resolve(reply.value as never) : reject(errorOf(reply.failure))),
          (cause: unknown) => reject(uncopyable(cause)),
        )
        .finally(() => this.pending.delete(reject));
    });
  }

  watchLock(name: string): void {
    whenLockIsFreed(name, this, this.ending.signal);
  }

  /** Lets the calls that are under way finish, and then lets go of the worker. */
  close(): void {
    const end = (): void => this.end(new SluiceError('DISPOSED', 'This table has been disposed.'));
    this.call('close').then(end, end);
  }

  message(data: unknown): void {
    const port = this.farPort;
    if (!port || (data as Partial<Greeting> | null)?.sluice !== 'ready') return;
    this.farPort = undefined;
    this.worker.postMessage({ sluice: 'connect', port } satisfies Greeting, [port]);
  }

  death(how: string, cause?: unknown): void {
    this.end(
      new SluiceError('BACKEND_FAILED', `The table's worker ${how}. Start another and connect again.`, {
        cause,
      }),
    );
  }

  private end(error: SluiceError): void {
    if (this.ending.signal.aborted) return;
    this.ending.abort(error);
    this.port.close();
    for (const reject of this.pending) reject(error);
    this.changes$.error(error);
  }
}
