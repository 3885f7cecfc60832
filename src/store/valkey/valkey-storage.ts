import type { Entry, Host, JobQueue, Stop, Storage, Swap } from '../backend.js';
import { bullQueue } from './bull-queue.js';
import { watchChanges } from './change-feed.js';
import type { Connection } from './connection.js';
import { bucketOf, BUCKETS, KeySpace } from './key-space.js';
import { SWAP_SCRIPT } from './swap-script.js';

type Scripted = Connection & { sluiceSwap(...keysAndArguments: (string | number)[][]): Promise<number> };

/** Rough ratios from the benchmark on loopback. A fetch is dearer on a cluster, where a read spreads over nodes. */
const COPY_COST = { single: 24, cluster: 12 };

/** The other fields are named by keys, which have a colon. */
const OWN_FIELDS = ['stamp', 'links', 'head'];

/** An entry is a hash with a field per slot, so that changing one copy moves no others. */
export class ValkeyStorage implements Storage {
  readonly copyCost: number;
  private readonly connection: Scripted;
  private readonly space: KeySpace;
  private readonly host: Host;

  constructor(connection: Connection, prefix: string, host: Host) {
    connection.defineCommand('sluiceSwap', { numberOfKeys: 4, lua: SWAP_SCRIPT });
    this.connection = connection as Scripted;
    this.copyCost = connection.isCluster ? COPY_COST.cluster : COPY_COST.single;
    this.space = new KeySpace(prefix);
    this.host = host;
  }

  async entry(key: string, only?: readonly string[]): Promise<Entry | undefined> {
    this.host.stats.keysRead++;
    const name = this.space.entry(key);
    const slots = new Map<string, string>();
    if (only) {
      const fields = [...OWN_FIELDS, ...only];
      (await this.connection.hmget(name, ...fields)).forEach(
        (value, i) => value && slots.set(fields[i], value),
      );
    } else {
      const hash = await this.connection.hgetall(name);
      for (const field in hash) slots.set(field, hash[field]);
    }
    const [stamp, links, head] = OWN_FIELDS.map((field) => slots.get(field));
    for (const field of OWN_FIELDS) slots.delete(field);
    return stamp ? { stamp, links: Number(links ?? 0), head: head!, slots } : undefined;
  }

  async heads(keys: readonly string[]): Promise<(string | undefined)[]> {
    this.host.stats.keysRead += keys.length;
    const heads = await Promise.all(keys.map((key) => this.connection.hget(this.space.entry(key), 'head')));
    return heads.map((head) => head ?? undefined);
  }

  async swap(
    key: string,
    { expected, stamp, head, slots, referrers, dirty, collection }: Swap,
  ): Promise<boolean> {
    const { space, host } = this;
    const bucket = bucketOf(key);
    const isSwapped = await this.connection.sluiceSwap(
      [space.entry(key), space.referrers(key), space.dirty(bucket), space.changes(bucket, collection ?? '')],
      [key, expected ?? '', stamp, head, dirty === undefined ? '' : Number(dirty)],
      [collection ? space.channel(collection) : '', bucket, slots?.size ?? 0],
      [...(slots ?? [])].flatMap(([target, slot]) => [target, slot ?? '']),
      [...(referrers ?? [])].flatMap(([member, isPresent]) => [Number(isPresent), member]),
    );
    if (isSwapped)
      host.stats.keysWritten += [true, referrers?.size, dirty !== undefined, collection].filter(
        Boolean,
      ).length;
    else host.stats.keysRead++;
    return Boolean(isSwapped);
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

  watch(collection: string, notify: (keys: string[]) => Promise<void>): Promise<Stop> {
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
