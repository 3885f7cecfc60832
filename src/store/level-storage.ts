import type { Entry, Host, Storage, Swap } from './backend.js';
import { withChanges } from './copies.js';
import { type Sharing, sharingOf } from './level-sharing.js';
import { KEYS_PER_COPY } from './memory.js';
import { timerQueue } from './timer-queue.js';

/** Any database of the `abstract-level` family. Spelt out so that the types need none installed. */
export interface LevelDatabase {
  open(): Promise<void>;
  close(): Promise<void>;
  sublevel(name: string): unknown;
}

type Operation = { type: 'put'; key: string; value: string } | { type: 'del'; key: string };

interface Sublevel extends LevelDatabase {
  get(key: string): Promise<string | undefined>;
  getMany(keys: string[]): Promise<(string | undefined)[]>;
  keys(range: { gte: string; lt: string }): { all(): Promise<string[]> };
  batch(operations: Operation[], options: { sync: boolean }): Promise<void>;
}

const ENTRY = 'e/';
const REFERRER = 'r/';
const DIRTY = 'd/';

/** An entry is one value of several lines, and each member of a set is a key with no value. */
export class LevelStorage implements Storage {
  readonly copyCost: number = KEYS_PER_COPY;
  readonly watch: Storage['watch'];
  readonly queue: Storage['queue'];
  private readonly root: LevelDatabase;
  private readonly ownsRoot: boolean;
  private readonly host: Host;
  private readonly sharing: Sharing;
  private db!: Sublevel;

  constructor(root: LevelDatabase, host: Host, ownsRoot: boolean) {
    this.root = root;
    this.ownsRoot = ownsRoot;
    this.host = host;
    this.sharing = sharingOf(root as object);
    this.watch = this.sharing.watchers.watchFor(host);
    this.queue = timerQueue(host);
  }

  async opened(): Promise<this> {
    await this.root.open();
    this.db = this.root.sublevel('sluice') as Sublevel;
    await this.db.open();
    return this;
  }

  async entry(key: string): Promise<Entry | undefined> {
    this.host.stats.keysRead++;
    return decode(await this.db.get(ENTRY + key));
  }

  async heads(keys: readonly string[]): Promise<(string | undefined)[]> {
    this.host.stats.keysRead += keys.length;
    const values = await this.db.getMany(keys.map((key) => ENTRY + key));
    return values.map((value) => value?.split('\n', 3)[2]);
  }

  swap(key: string, swap: Swap): Promise<boolean> {
    return this.sharing.lock(key, async () => {
      const members = Array.from(swap.referrers ?? [], ([member, isPresent]) =>
        mark(`${REFERRER}${key}\n${member}`, isPresent),
      );
      const [value, ...were] = await this.db.getMany([ENTRY + key, ...members.map((member) => member.key)]);
      const old = decode(value);
      if (old?.stamp !== swap.expected) {
        this.host.stats.keysRead += 1 + members.length;
        return false;
      }
      const kept = (old?.links ?? 0) - were.filter((was) => was !== undefined).length;
      const links = kept + members.filter(({ type }) => type === 'put').length;
      const entry = { stamp: swap.stamp, links, head: swap.head, slots: withChanges(old?.slots, swap.slots) };
      const operations: Operation[] = [
        { type: 'put', key: ENTRY + key, value: encode(entry) },
        ...members,
        ...(swap.dirty === undefined ? [] : [mark(DIRTY + key, swap.dirty)]),
      ];
      // The log is written in order, so syncing the data also secures the removal of its copies.
      await this.db.batch(operations, { sync: swap.collection !== undefined });
      this.host.stats.keysWritten += operations.length;
      if (swap.collection) this.sharing.announce(key, this.host);
      return true;
    });
  }

  referrers(key: string): Promise<string[]> {
    return this.under(`${REFERRER}${key}\n`);
  }

  dirtyKeys(): Promise<string[]> {
    return this.under(DIRTY);
  }

  async keys(collection: string): Promise<string[]> {
    return (await this.under(`${ENTRY}${collection}:`)).map((id) => `${collection}:${id}`);
  }

  async close(): Promise<void> {
    this.sharing.close();
    await (this.ownsRoot ? this.root : this.db).close();
  }

  /** The rest of every key that starts with `prefix`. */
  private async under(prefix: string): Promise<string[]> {
    const end = prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1);
    const keys = await this.db.keys({ gte: prefix, lt: end }).all();
    this.host.stats.keysRead += Math.max(1, keys.length);
    return keys.map((key) => key.slice(prefix.length));
  }
}

function mark(key: string, isPresent: boolean): Operation {
  return isPresent ? { type: 'put', key, value: '' } : { type: 'del', key };
}

function encode({ stamp, links, head, slots }: Entry): string {
  return [stamp, links, head, ...Array.from(slots, ([target, slot]) => `${target}\t${slot}`)].join('\n');
}

function decode(value: string | undefined): Entry | undefined {
  if (value === undefined) return undefined;
  const [stamp, links, head, ...lines] = value.split('\n');
  const slots = new Map<string, string>();
  for (const line of lines) {
    const tab = line.indexOf('\t');
    slots.set(line.slice(0, tab), line.slice(tab + 1));
  }
  return { stamp, links: Number(links), head, slots };
}
