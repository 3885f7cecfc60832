import type { Stats, Storage, StoreBackend, Swap } from '../backend.js';
import { isExpected, KEYS_PER_COPY } from '../embedded.js';
import { checkStoreLimit } from '../limits.js';
import { timerQueue } from '../timer-queue.js';
import { Watchers } from '../watchers.js';
import { MemoryEntry } from './entry.js';

/** Keeps records in this process, for as long as the returned back end is. Several stores may share it. */
export function memory(): StoreBackend {
  const entries = new Map<string, MemoryEntry>();
  const dirty = new Set<string>();
  const watchers = new Watchers();
  let floor = 0;
  let stamp = 0;

  function add(key: string): MemoryEntry {
    checkStoreLimit('idsInMemory', entries.size, 'ids in memory');
    const entry = new MemoryEntry();
    entries.set(key, entry);
    return entry;
  }

  function store(key: string, entry: MemoryEntry, swap: Swap, stats: Stats): void {
    entry.apply(swap, ++stamp);
    if (entry.state.links === 0 && swap.endsAt !== undefined) {
      entries.delete(key);
      floor = Math.max(floor, swap.endsAt);
    }
    if (swap.dirty) dirty.add(key);
    else if (swap.dirty === false) dirty.delete(key);
    stats.keysWritten += 1 + Number(swap.referrers !== undefined) + Number(swap.dirty !== undefined);
  }

  return {
    async open(host): Promise<Storage> {
      const read = <T>(count: number, result: T): T => {
        host.stats.keysRead += count;
        return result;
      };
      const entry = (key: string) => read(1, entries.get(key)?.read());
      return {
        copyCost: KEYS_PER_COPY,
        entry,
        heads: (keys) => keys.map(entry),
        floor: () => floor,
        referrers: (key) => read(1, entries.get(key)?.referrers() ?? []),
        dirtyKeys: async () => read(1, [...dirty]),
        async keys(collection) {
          const prefix = `${collection}:`;
          return read(entries.size, [...entries.keys()]).filter((key) => key.startsWith(prefix));
        },
        swap(key, swap) {
          const old = entries.get(key);
          if (!isExpected(swap, old?.stamp, floor)) return read(1, undefined);
          store(key, old ?? add(key), swap, host.stats);
          if (swap.collection) watchers.tell(key, host);
          return stamp;
        },
        watch: watchers.watchFor(host),
        queue: timerQueue(host),
        async close() {},
      };
    },
  };
}
