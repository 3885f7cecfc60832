import type { Entry, Slot, Stats, Storage, StoreBackend, Swap } from './backend.js';
import { isExpected, KEYS_PER_COPY } from './embedded.js';
import { blankState } from './head.js';
import { timerQueue } from './timer-queue.js';
import { Watchers } from './watchers.js';

/**
 * Each swap makes a new one, and hands on the two collections, which change in place. Nothing is encoded, so a copy
 * is the very string that its target holds.
 */
interface Kept extends Entry {
  readonly slots: Map<string, Slot>;
  readonly referrers: Set<string> | undefined;
}

const EMPTY = new Map<string, Slot>();

/** Keeps records in this process, for as long as the returned back end is. Several stores may share it. */
export function memory(): StoreBackend {
  const entries = new Map<string, Kept>();
  const dirty = new Set<string>();
  const watchers = new Watchers();
  let floor = 0;
  let stamp = 0;

  function store(key: string, old: Kept | undefined, swap: Swap, stats: Stats): void {
    let slots = old?.slots ?? EMPTY;
    let referrers = old?.referrers;
    if (swap.slots && slots === EMPTY) slots = new Map();
    swap.slots?.forEach((slot, target) => (slot ? slots.set(target, slot) : slots.delete(target)));
    swap.referrers?.forEach(([member, isPresent]) => include((referrers ??= new Set()), member, isPresent));

    const links = referrers?.size ?? 0;
    const { state = blankState(0), data, endsAt } = swap;
    stamp++;
    if (links > 0 || endsAt === undefined) {
      entries.set(key, {
        stamp,
        state: state.links === links ? state : { ...state, links },
        data,
        slots,
        referrers,
      });
    } else {
      entries.delete(key);
      floor = Math.max(floor, endsAt);
    }
    if (swap.dirty !== undefined) include(dirty, key, swap.dirty);
    stats.keysWritten += 1 + Number(swap.referrers !== undefined) + Number(swap.dirty !== undefined);
  }

  return {
    async open(host): Promise<Storage> {
      const read = <T>(count: number, result: T): T => {
        host.stats.keysRead += count;
        return result;
      };
      return {
        copyCost: KEYS_PER_COPY,
        entry: (key) => read(1, entries.get(key)),
        heads: (keys) => keys.map((key) => read(1, entries.get(key))),
        floor: () => floor,
        referrers: (key) => read(1, [...(entries.get(key)?.referrers ?? [])]),
        dirtyKeys: async () => read(1, [...dirty]),
        async keys(collection) {
          const prefix = `${collection}:`;
          return read(entries.size, [...entries.keys()]).filter((key) => key.startsWith(prefix));
        },
        swap(key, swap) {
          const old = entries.get(key);
          if (!isExpected(swap, old?.stamp, floor)) return read(1, undefined);
          store(key, old, swap, host.stats);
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

function include(set: Set<string>, member: string, isPresent: boolean): void {
  if (isPresent) set.add(member);
  else set.delete(member);
}
