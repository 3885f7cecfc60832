import type { Entry, Host, JobQueue, Notify, Stop, Storage, Swap } from '../backend.js';
import type { Head } from '../head.js';
import { bullQueue } from './bull-queue.js';
import { watchChanges } from './change-feed.js';
import type { Connection } from './connection.js';
import { bucketOf, BUCKETS, KeySpace } from './key-space.js';
import { Reads } from './reads.js';
import { type Swapper, swapper } from './swaps.js';

/** Rough ratios from the benchmark on loopback. A fetch is dearer on a cluster, where a read spreads over nodes. */
const COPY_COST = { single: 24, cluster: 12 };

export class ValkeyStorage implements Storage {
  readonly copyCost: number;
  private readonly connection: Connection;
  private readonly space: KeySpace;
  private readonly host: Host;
  private readonly reads: Reads;
  private readonly swapper: Swapper;

  constructor(connection: Connection, prefix: string, host: Host) {
    this.connection = connection;
    this.copyCost = connection.isCluster ? COPY_COST.cluster : COPY_COST.single;
    this.space = new KeySpace(prefix);
    this.host = host;
    this.reads = new Reads(connection, this.space);
    this.swapper = swapper(connection, this.space);
  }

  entry(key: string, only?: readonly string[]): Promise<Entry | undefined> {
    this.host.stats.keysRead++;
    return this.reads.entry(key, only);
  }

  heads(keys: readonly string[]): Promise<(Head | undefined)[]> {
    this.host.stats.keysRead += keys.length;
    return this.reads.heads(keys);
  }

  async swap(key: string, swap: Swap): Promise<string | undefined> {
    const stamp = await this.swapper({ key, swap });
    const { referrers, dirty, startsAt, endsAt, collection, isDeletion } = swap;
    const written = [true, referrers, dirty !== undefined, endsAt, collection, isDeletion];
    this.host.stats.keysRead += Number(!stamp) + Number(startsAt !== undefined);
    if (stamp) this.host.stats.keysWritten += written.filter(Boolean).length;
    return stamp;
  }

  async floor(key: string): Promise<number> {
    this.host.stats.keysRead++;
    return Number(await this.connection.get(this.space.floor(bucketOf(key))));
  }

  referrers(key: string): Promise<string[]> {
    this.host.stats.keysRead++;
    return this.connection.smembers(this.space.referrers(key));
  }

  dirtyKeys(): Promise<string[]> {
    return this.fromBuckets((bucket) => this.connection.smembers(this.space.dirty(bucket)));
  }

  keys(collection: string): Promise<string[]> {
    return this.fromBuckets((bucket) =>
      this.connection.zrange(this.space.changes(bucket, collection), '0', '-1'),
    );
  }

  watch(collection: string, notify: Notify): Promise<Stop> {
    return watchChanges(this.connection, this.space, this.host, collection, notify);
  }

  queue(delay: number, run: ((key: string) => Promise<void>) | undefined): Promise<JobQueue> {
    return bullQueue(this.connection, this.space.prefix, this.host, delay, run);
  }

  /** The connection is the caller's to close. */
  async close(): Promise<void> {}

  private async fromBuckets(read: (bucket: number) => Promise<string[]>): Promise<string[]> {
    this.host.stats.keysRead += BUCKETS.length;
    return (await Promise.all(BUCKETS.map(read))).flat();
  }
}
