import { fail } from '../schema/errors.js';
import type { Host, JobQueue, Storage } from './backend.js';
import { InFlight, keyLock, type Lock, mapInWaves, type Timer, unref, waves } from './concurrency.js';
import type { Definitions } from './definition.js';
import type { Draft } from './draft.js';
import { Entries } from './entries.js';
import { rethrow } from './failures.js';
import type { Head } from './head.js';
import { Parser } from './parser.js';
import { Planner } from './planner.js';
import type { Policy } from './policy.js';
import { Protocol } from './protocol.js';
import { ReadCounter } from './read-counter.js';

export interface Settings {
  readonly policy: Policy;
  readonly halfLife: number;
  readonly jobDelay: number;
  readonly runJobs: boolean;
}

/** How often dirty keys are checked for work that a crashed process left, in milliseconds. */
const SWEEP_INTERVAL = 30_000;
/** A job can leave work for its targets, whose jobs leave none. More passes would only chase other writers. */
const SETTLING_PASSES = 3;

/** The parts of an open store, its background work and its lifetime. */
export class Engine {
  readonly storage: Storage;
  readonly definitions: Definitions;
  readonly entries: Entries;
  readonly planner: Planner;
  readonly protocol: Protocol;
  readonly reads: ReadCounter;
  readonly parser: Parser = new Parser();
  /** Makes this process's writes to a record in the order of their calls. */
  readonly inOrder: Lock = keyLock();
  private readonly host: Host;
  private readonly calls = new InFlight();
  private readonly background = new InFlight();
  private jobs!: JobQueue;
  private sweeper: Timer | undefined;
  private closing: Promise<void> | undefined;

  constructor(storage: Storage, definitions: Definitions, settings: Settings, host: Host) {
    this.storage = storage;
    this.definitions = definitions;
    this.host = host;
    this.entries = new Entries(storage);
    this.planner = new Planner({ ...settings, definitions, copyCost: storage.copyCost, report: host.report });
    this.protocol = new Protocol(storage, this.entries, this.planner);
    this.reads = new ReadCounter(this.planner, (key, reads) => this.detach(this.storeReads(key, reads)));
    this.entries.stored.subscribe((draft) => this.noteStored(draft));
  }

  async start({ jobDelay, runJobs }: Settings): Promise<void> {
    const run = async (key: string): Promise<void> => {
      if (!this.closing) await this.background.add(this.runJob(key));
    };
    this.jobs = await this.storage.queue(jobDelay, runJobs ? run : undefined);
    if (!runJobs) return;
    await this.sweep();
    this.sweeper = unref(setInterval(() => void this.background.add(this.sweep()), SWEEP_INTERVAL));
  }

  /** Runs a call of the public API. `close` waits for it. */
  async call<T>(work: () => Promise<T>): Promise<T> {
    if (this.closing) fail('DISPOSED', 'This store is closed. Open it again with openStore.');
    return this.calls.add(work()).catch(rethrow);
  }

  /** Finishes a write. Its data is stored, so a failure here is a job's to mend and not the caller's. */
  async tidy(key: string, head: Head): Promise<void> {
    await this.protocol.finish(key, head).catch((error: unknown) => {
      this.host.report(error);
      this.detach(this.jobs.add(key));
    });
  }

  async settle(): Promise<void> {
    await this.calls.current();
    for (let pass = 0; pass < SETTLING_PASSES; pass++) {
      await this.background.current();
      // Storing a count can queue a job in turn.
      await this.background.current();
      await this.jobs.clear();
      const keys = await this.storage.dirtyKeys();
      if (keys.length === 0) return;
      await mapInWaves(keys, (key) => this.runJob(key));
    }
  }

  close(): Promise<void> {
    return (this.closing ??= this.shutDown().catch(rethrow));
  }

  private async shutDown(): Promise<void> {
    clearInterval(this.sweeper);
    await this.calls.drained();
    await this.background.drained();
    this.entries.stored.complete();
    await this.jobs.close().finally(() => this.storage.close());
  }

  private async runJob(key: string): Promise<void> {
    const reads = this.reads.take(key);
    const head = await this.entries.change(
      key,
      (draft) => {
        this.planner.addReads(draft, reads);
        this.planner.decide(draft);
        return draft.snapshot();
      },
      [],
    );
    await this.protocol.finish(key, head);
  }

  private storeReads(key: string, reads: number): Promise<void> {
    return this.entries.change(
      key,
      (draft) => {
        if (this.planner.ruleFor(key, draft)) return;
        this.planner.addReads(draft, reads);
        this.planner.flag(draft);
      },
      [],
    );
  }

  /** Resolves once the dirty keys are listed, so that opening does not wait for a backlog to be queued. */
  private sweep(): Promise<void> {
    const queue = async (keys: string[]): Promise<void> => {
      for (const wave of waves(keys)) if (!this.closing) await mapInWaves(wave, (key) => this.jobs.add(key));
    };
    return this.storage.dirtyKeys().then((keys) => this.detach(queue(keys)), this.host.report);
  }

  private noteStored({ key, before, state, data }: Draft): void {
    if (before.data && data && state.layout !== before.state.layout) this.host.stats.relayouts++;
    if (state.review && !before.state.review) this.detach(this.jobs.add(key));
  }

  private detach(work: Promise<unknown>): void {
    this.background.add(work).catch(this.host.report);
  }
}
