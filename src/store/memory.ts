import type { Entry, Stats, Storage, StoreBackend, Swap } from './backend.js';
import { applyChanges } from './copies.js';
import { isExpected, KEYS_PER_COPY } from './embedded.js';
import { timerQueue } from './timer-queue.js';
import { Watchers } from './watchers.js';

/** Each swap makes a new one, and hands on the two collections, which change in place. */
interface Kept extends Entry {
  readonly slots: Map<string, string>;
  readonly referrers: Set<string> | undefined;
}

const NO_SLOTS = new Map<string, string>();

/** Keeps records in this process, for as long as the returned back end is. Several stores may share it. */
export function memory(): StoreBackend {
  const entries = new Map<string, Kept>();
  const dirty = new Set<string>();
  const watchers = new Watchers();
  let floor = 0;

  function store(key: string, old: Kept | undefined, swap: Swap, stats: Stats): void {
    let { slots = NO_SLOTS, referrers } = old ?? {};
    if (swap.slots?.size) applyChanges((slots = slots === NO_SLOTS ? new Map() : slots), swap.slots);
    swap.referrers?.forEach((isPresent, member) => include((referrers ??= new Set()), member, isPresent));
    if (swap.dirty !== undefined) include(dirty, key, swap.dirty);
    stats.keysWritten += 1 + Number(Boolean(swap.referrers?.size)) + Number(swap.dirty !== undefined);

    const links = referrers?.size ?? 0;
    if (links > 0 || swap.endsAt === undefined) {
      entries.set(key, { stamp: swap.stamp, links, head: swap.head, slots, referrers });
    } else {
      entries.delete(key);
      floor = Math.max(floor, swap.endsAt);
    }
  }

  return {
    async open(host): Promise<Storage> {
      const read = <T>(count: number, result: T): Promise<T> => {
        host.stats.keysRead += count;
        return Promise.resolve(result);
      };
      return {
        copyCost: KEYS_PER_COPY,
        entry: (key) => read(1, entries.get(key)),
        heads: (keys) =>
          read(
            keys.length,
            keys.map((key) => entries.get(key)?.head),
          ),
        floor: () => read(0, floor),
        referrers: (key) => read(1, [...(entries.get(key)?.referrers ?? [])]),
        dirtyKeys: () => read(1, [...dirty]),
        keys(collection) {
          const prefix = `${collection}:`;
          return read(
            entries.size,
            [...entries.keys()].filter((key) => key.startsWith(prefix)),
          );
        },
        swap(key, swap) {
          const old = entries.get(key);
          if (!isExpected(swap, old, floor)) return read(1, false);
          store(key, old, swap, host.stats);
          if (swap.collection) watchers.tell(key, host);
          return Promise.resolve(true);
        },
        watch: watchers.watchFor(host),
        queue: timerQueue(host),
        async close() {},
      };
    },
  };
}

function include(set: Set<string>, member: string, isPresent: boolean): void {
  if (isPresent) set.add(member);
  else set.delete(member);
}
