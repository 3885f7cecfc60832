import type { Entry, Host, JobQueue, Notify, Stop, Storage, Swap } from '../backend.js';
import { bullQueue } from './bull-queue.js';
import { watchChanges } from './change-feed.js';
import type { Connection } from './connection.js';
import { bucketOf, BUCKETS, KeySpace } from './key-space.js';
import { readEntry, readHeads } from './reads.js';
import { SWAP_SCRIPT } from './swap-script.js';

type Scripted = Connection & { sluiceSwap(keysAndArguments: (string | number)[]): Promise<number | string> };

/** Rough ratios from the benchmark on loopback. A fetch is dearer on a cluster, where a read spreads over nodes. */
const COPY_COST = { single: 24, cluster: 12 };

export class ValkeyStorage implements Storage {
  readonly copyCost: number;
  private readonly connection: Scripted;
  private readonly space: KeySpace;
  private readonly host: Host;

  constructor(connection: Connection, prefix: string, host: Host) {
    connection.defineCommand('sluiceSwap', { numberOfKeys: 6, lua: SWAP_SCRIPT });
    this.connection = connection as Scripted;
    this.copyCost = connection.isCluster ? COPY_COST.cluster : COPY_COST.single;
    this.space = new KeySpace(prefix);
    this.host = host;
  }

  entry(key: string, only?: readonly string[]): Promise<Entry | undefined> {
    this.host.stats.keysRead++;
    return readEntry(this.connection, this.space.entry(key), only);
  }

  heads(keys: readonly string[]): Promise<(string | undefined)[]> {
    this.host.stats.keysRead += keys.length;
    return readHeads(this.connection, this.space, keys);
  }

  async swap(key: string, swap: Swap): Promise<boolean> {
    const { space, host } = this;
    const { expected = '', slots, referrers, dirty, startsAt, endsAt, collection = '', isDeletion } = swap;
    const bucket = bucketOf(key);
    const keys = [space.entry(key), space.referrers(key), space.dirty(bucket), space.floor(bucket)];
    const lists = [space.changes(bucket, collection), space.deletions(bucket, collection)];
    const change = [key, expected, swap.stamp, swap.head, flag(dirty), startsAt ?? '', endsAt ?? ''];
    const news = [collection && space.channel(collection), bucket, flag(isDeletion)];
    const args = [...keys, ...lists, ...change, ...news, slots?.size ?? 0];
    slots?.forEach((slot, target) => args.push(target, slot ?? ''));
    referrers?.forEach((isPresent, member) => args.push(flag(isPresent), member));

    // With the client's option `stringNumbers`, the reply is text.
    const isSwapped = Number(await this.connection.sluiceSwap(args)) === 1;
    const written = [true, referrers?.size, dirty !== undefined, endsAt, collection, isDeletion];
    host.stats.keysRead += Number(!isSwapped) + Number(startsAt !== undefined);
    if (isSwapped) host.stats.keysWritten += written.filter(Boolean).length;
    return isSwapped;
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

function flag(value: boolean | undefined): string {
  return value === undefined ? '' : value ? '1' : '0';
}
