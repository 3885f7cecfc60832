import type { Entry, Host, Storage, Swap } from '../backend.js';
import { KEYS_PER_COPY } from '../embedded.js';
import { inGroups } from '../groups.js';
import type { Head } from '../head.js';
import { stamps } from '../text-format.js';
import { timerQueue } from '../timer-queue.js';
import type { LevelDatabase, Sublevel } from './database.js';
import { decodeEntry, decodeHead, DIRTY, ENTRY, FLOOR, referrersOf } from './format.js';
import { type Sharing, sharingOf } from './sharing.js';
import { type StampedSwap, swapAll } from './swaps.js';

/** With `ownsRoot`, closing the storage closes the database. */
export async function openLevel(root: LevelDatabase, host: Host, ownsRoot: boolean): Promise<Storage> {
  await root.open();
  const db = root.sublevel('sluice') as Sublevel;
  await db.open();
  return new LevelStorage(db, host, ownsRoot ? root : db);
}

/** Calls that overlap share one trip to the database, and so one wait for the disk. */
class LevelStorage implements Storage {
  readonly copyCost = KEYS_PER_COPY;
  readonly watch: Storage['watch'];
  readonly queue: Storage['queue'];
  private readonly db: Sublevel;
  private readonly host: Host;
  private readonly owned: LevelDatabase;
  private readonly sharing: Sharing;
  private readonly nextStamp = stamps();
  private readonly read = inGroups((keys: string[]) => this.db.getMany(keys));
  private readonly write = inGroups((swaps: StampedSwap[]) =>
    this.sharing.alone(() => swapAll(this.db, swaps, this.host.stats)),
  );

  constructor(db: Sublevel, host: Host, owned: LevelDatabase) {
    this.db = db;
    this.host = host;
    this.owned = owned;
    this.sharing = sharingOf(db as object);
    this.watch = this.sharing.watchers.watchFor(host);
    this.queue = timerQueue(host);
  }

  async entry(key: string, only?: readonly string[]): Promise<Entry | undefined> {
    this.host.stats.keysRead++;
    return decodeEntry(await this.read(ENTRY + key), only?.length !== 0);
  }

  async heads(keys: readonly string[]): Promise<(Head | undefined)[]> {
    this.host.stats.keysRead += keys.length;
    return (await this.db.getMany(keys.map((key) => ENTRY + key))).map(decodeHead);
  }

  async swap(key: string, swap: Swap): Promise<string | undefined> {
    const stamp = this.nextStamp();
    if (!(await this.write([key, swap, stamp]))) return undefined;
    if (swap.collection) this.sharing.announce(key, this.host);
    return stamp;
  }

  async floor(): Promise<number> {
    this.host.stats.keysRead++;
    return Number((await this.read(FLOOR)) ?? 0);
  }

  referrers(key: string): Promise<string[]> {
    return this.under(referrersOf(key));
  }

  dirtyKeys(): Promise<string[]> {
    return this.under(DIRTY);
  }

  async keys(collection: string): Promise<string[]> {
    return (await this.under(`${ENTRY}${collection}:`)).map((id) => `${collection}:${id}`);
  }

  async close(): Promise<void> {
    this.sharing.close();
    await this.owned.close();
  }

  /** The rest of every key that starts with `prefix`. */
  private async under(prefix: string): Promise<string[]> {
    const end = prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1);
    const keys = await this.db.keys({ gte: prefix, lt: end }).all();
    this.host.stats.keysRead += Math.max(1, keys.length);
    return keys.map((key) => key.slice(prefix.length));
  }
}
