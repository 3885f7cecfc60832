import { fail } from '../schema/errors.js';
import type { Host, Storage } from './backend.js';
import { InFlight, keyLock, type Lock } from './concurrency.js';
import type { Definitions } from './definition.js';
import { Entries } from './entries.js';
import { rethrow } from './failures.js';
import { Jobs } from './jobs.js';
import { Parser } from './parser.js';
import { Planner } from './planner.js';
import type { Policy } from './policy.js';
import { Protocol } from './protocol.js';

export interface Settings {
  readonly policy: Policy;
  readonly halfLife: number;
  readonly jobDelay: number;
  readonly runJobs: boolean;
}

/** The parts of an open store, and its lifetime. */
export class Engine {
  readonly storage: Storage;
  readonly definitions: Definitions;
  readonly entries: Entries;
  readonly planner: Planner;
  readonly protocol: Protocol;
  readonly jobs: Jobs;
  readonly parser: Parser = new Parser();
  /** Makes this process's writes to a record in the order of their calls. */
  readonly inOrder: Lock = keyLock();
  private readonly calls = new InFlight();
  private closing: Promise<void> | undefined;

  constructor(storage: Storage, definitions: Definitions, settings: Settings, { stats, report }: Host) {
    this.storage = storage;
    this.definitions = definitions;
    this.entries = new Entries(storage);
    this.planner = new Planner({ ...settings, definitions, copyCost: storage.copyCost, report });
    this.protocol = new Protocol(storage, this.entries, this.planner);
    this.jobs = new Jobs(this, report);
    this.entries.stored.subscribe(({ before, state, data }) => {
      if (before.data && data && state.layout !== before.state.layout) stats.relayouts++;
    });
  }

  /** Runs a call of the public API. `close` waits for it. */
  async call<T>(work: () => Promise<T>): Promise<T> {
    if (this.closing) fail('DISPOSED', 'This store is closed. Open it again with openStore.');
    return this.calls.add(work()).catch(rethrow);
  }

  async settle(): Promise<void> {
    await this.calls.current();
    await this.jobs.settle();
  }

  close(): Promise<void> {
    return (this.closing ??= this.shutDown().catch(rethrow));
  }

  private async shutDown(): Promise<void> {
    await this.calls.drained();
    await this.jobs.stop().finally(() => {
      this.entries.stored.complete();
      return this.storage.close();
    });
  }
}
