import type { Head } from './head.js';
import type { Planner } from './planner.js';

interface Tally {
  reads: number;
  /** The version of the first copy that was counted. */
  version?: number;
}

const MOST_TALLIES = 100_000;
/** The policy is asked after this many fetches of a record. */
const ASK_EVERY = 4;
/** Fetches are stored at the latest after this many, so that those of several processes add up. */
const STORE_FETCHES = 1024;
/** Reads of copies matter only against updates, so they are stored after an update, if there are this many. */
const STORE_COPY_READS = 16;

/** Counts reads through links in memory, and has them stored only when they could change a layout. */
export class ReadCounter {
  private readonly tallies = new Map<string, Tally>();
  private readonly planner: Planner;
  private readonly store: (key: string, reads: number) => void;

  constructor(planner: Planner, store: (key: string, reads: number) => void) {
    this.planner = planner;
    this.store = store;
  }

  copied(key: string, version: number): void {
    const tally = this.add(key);
    tally.version ??= version;
    if (tally.version !== version && tally.reads >= STORE_COPY_READS) this.store(key, this.take(key));
  }

  fetched(key: string, head: Head): void {
    const { planner } = this;
    const { reads } = this.add(key);
    if (reads % ASK_EVERY !== 0) return;
    if (planner.ruleFor(key, head)) return;
    const planned = head.state.review ? planner.advise(head) : head.state.layout;
    if (reads >= STORE_FETCHES || planner.advise(head, reads) !== planned) this.store(key, this.take(key));
  }

  /** Hands over a record's count, to go with a write that is made anyway. */
  take(key: string): number {
    const reads = this.tallies.get(key)?.reads ?? 0;
    this.tallies.delete(key);
    return reads;
  }

  private add(key: string): Tally {
    let tally = this.tallies.get(key);
    if (!tally) {
      if (this.tallies.size >= MOST_TALLIES) this.forgetRarest();
      this.tallies.set(key, (tally = { reads: 0, version: undefined }));
    }
    tally.reads++;
    return tally;
  }

  private forgetRarest(): void {
    for (let least = 2; this.tallies.size > MOST_TALLIES / 2; least *= 2) {
      for (const [key, { reads }] of this.tallies) if (reads < least) this.tallies.delete(key);
    }
  }
}
