import type { Entry, Storage, StoreBackend } from './backend.js';
import { withChanges } from './copies.js';
import { timerQueue } from './timer-queue.js';
import { Watchers } from './watchers.js';

/** Removing a copy and putting it back each read and write the referrer. */
export const KEYS_PER_COPY = 4;

/** Keeps records in this process, for as long as the returned back end is. Several stores may share it. */
export function memory(): StoreBackend {
  const entries = new Map<string, Entry>();
  const referrers = new Map<string, Set<string>>();
  const dirty = new Set<string>();
  const watchers = new Watchers();

  return {
    async open(host): Promise<Storage> {
      const { stats } = host;
      const read = async <T>(count: number, result: T): Promise<T> => {
        stats.keysRead += count;
        return result;
      };
      return {
        copyCost: KEYS_PER_COPY,
        entry: (key) => read(1, entries.get(key)),
        heads: (keys) =>
          read(
            keys.length,
            keys.map((key) => entries.get(key)?.head),
          ),
        referrers: (key) => read(1, [...(referrers.get(key) ?? [])]),
        dirtyKeys: () => read(1, [...dirty]),
        keys: (collection) =>
          read(
            entries.size,
            [...entries.keys()].filter((key) => key.startsWith(`${collection}:`)),
          ),

        async swap(key, swap) {
          const old = entries.get(key);
          if (old?.stamp !== swap.expected) return read(1, false);
          if (swap.referrers?.size) {
            const members = referrers.get(key) ?? new Set();
            swap.referrers.forEach((isPresent, member) => include(members, member, isPresent));
            referrers.set(key, members);
            stats.keysWritten++;
          }
          if (swap.dirty !== undefined) {
            include(dirty, key, swap.dirty);
            stats.keysWritten++;
          }
          const slots = withChanges(old?.slots, swap.slots);
          entries.set(key, {
            stamp: swap.stamp,
            head: swap.head,
            slots,
            links: referrers.get(key)?.size ?? 0,
          });
          stats.keysWritten++;
          if (swap.collection) watchers.tell(key, host);
          return true;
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
