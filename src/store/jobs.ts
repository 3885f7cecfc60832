import type { Host, JobQueue, Storage } from './backend.js';
import { InFlight, mapInWaves, type Timer, unref, waves } from './concurrency.js';
import type { Draft } from './draft.js';
import { type Entries, NO_SLOTS } from './entries.js';
import type { Planner } from './planner.js';
import type { Protocol } from './protocol.js';
import { ReadCounter } from './read-counter.js';

/** How often dirty keys are checked for work that a crashed process left, in milliseconds. */
const SWEEP_INTERVAL = 30_000;
/** A job can leave work for its targets, whose jobs leave none. More passes would only chase other writers. */
const SETTLING_PASSES = 3;

interface Parts {
  readonly storage: Storage;
  readonly entries: Entries;
  readonly planner: Planner;
  readonly protocol: Protocol;
}

/** A store's background work: storing counts of reads, reconsidering layouts and finishing what was left undone. */
export class Jobs {
  readonly reads: ReadCounter;
  private readonly parts: Parts;
  private readonly report: Host['report'];
  private readonly running = new InFlight();
  private queue!: JobQueue;
  private sweeper: Timer | undefined;
  private isStopping = false;

  constructor(parts: Parts, report: Host['report']) {
    this.parts = parts;
    this.report = report;
    this.reads = new ReadCounter(parts.planner, (key, reads) => this.detach(this.storeReads(key, reads)));
    parts.entries.stored.subscribe(({ key, before, state }) => {
      if (state.review && !before.state.review) this.detach(this.queue.add(key));
    });
  }

  async start(delay: number, runsJobs: boolean): Promise<void> {
    const run = async (key: string): Promise<void> => {
      if (!this.isStopping) await this.running.add(this.run(key));
    };
    this.queue = await this.parts.storage.queue(delay, runsJobs ? run : undefined);
    if (!runsJobs) return;
    await this.sweep();
    this.sweeper = unref(setInterval(() => this.detach(this.sweep()), SWEEP_INTERVAL));
  }

  /** Finishes a write. Its data is stored, so a failure here is a job's to mend and not the caller's. */
  tidy(written: Draft): Promise<void> {
    return this.parts.protocol.finish(written).catch((error: unknown) => {
      this.report(error);
      this.detach(this.queue.add(written.key));
    });
  }

  async settle(): Promise<void> {
    for (let pass = 0; pass < SETTLING_PASSES; pass++) {
      await this.running.current();
      // Storing a count can queue a job in turn.
      await this.running.current();
      await this.queue.clear();
      const keys = await this.parts.storage.dirtyKeys();
      if (keys.length === 0) return;
      await mapInWaves(keys, (key) => this.run(key));
    }
  }

  /** Waits for the work under way. The rest stays marked in the store. */
  async stop(): Promise<void> {
    this.isStopping = true;
    clearInterval(this.sweeper);
    await this.running.drained();
    await this.queue.close();
  }

  private async run(key: string): Promise<void> {
    const { entries, planner, protocol } = this.parts;
    const reads = this.reads.take(key);
    const decided = await entries.change(
      key,
      (draft) => {
        planner.addReads(draft, reads);
        planner.decide(draft);
        return draft;
      },
      NO_SLOTS,
    );
    await protocol.finish(decided);
  }

  private async storeReads(key: string, reads: number): Promise<void> {
    const { entries, planner } = this.parts;
    return entries.change(
      key,
      (draft) => {
        if (planner.ruleFor(key, draft)) return;
        planner.addReads(draft, reads);
        planner.flag(draft);
      },
      NO_SLOTS,
    );
  }

  /** Resolves once the dirty keys are listed, so that opening does not wait for a backlog to be queued. */
  private sweep(): Promise<void> {
    return this.parts.storage.dirtyKeys().then((keys) => this.detach(this.queueAll(keys)), this.report);
  }

  private async queueAll(keys: readonly string[]): Promise<void> {
    for (const wave of waves(keys)) {
      if (!this.isStopping) await mapInWaves(wave, (key) => this.queue.add(key));
    }
  }

  private detach(work: Promise<unknown>): void {
    this.running.add(work).catch(this.report);
  }
}
