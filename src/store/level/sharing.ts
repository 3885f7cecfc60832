import { fail } from '../../schema/errors.js';
import type { Host } from '../backend.js';
import { keyLock } from '../concurrency.js';
import { Watchers } from '../watchers.js';

/** How the stores that share a database take turns, and hear of each other's writes. */
export interface Sharing {
  alone<T>(work: () => Promise<T>): Promise<T>;
  readonly watchers: Watchers;
  announce(key: string, writer: Host): void;
  close(): void;
}

/** What tells the kinds of database apart. A sublevel has a `parent`, and `browser-level` has `namePrefix`. */
interface Identity {
  readonly parent?: Identity | null;
  readonly namePrefix?: string;
  readonly location?: string;
}

const inProcess = new WeakMap<object, Sharing>();

export function sharingOf(db: Identity): Sharing {
  if (db.parent) return sharingOf(db.parent);
  if (db.namePrefix !== undefined) return betweenTabs(`sluice:${db.namePrefix}${db.location}`);
  // LevelDB admits one handle to a folder, so every writer is here.
  if (!inProcess.has(db)) {
    const watchers = new Watchers();
    const lock = keyLock();
    inProcess.set(db, {
      alone: (work) => lock('', work),
      watchers,
      announce: (key, writer) => watchers.tell(key, writer),
      close() {},
    });
  }
  return inProcess.get(db)!;
}

function betweenTabs(name: string): Sharing {
  if (!navigator.locks) {
    fail(
      'UNSUPPORTED',
      'A store in IndexedDB needs Web Locks to be safe across tabs. Serve the page over HTTPS or from localhost.',
    );
  }
  const watchers = new Watchers();
  const channel = new BroadcastChannel(name);
  channel.addEventListener('message', ({ data }) => watchers.tell(data as string));
  return {
    alone: async (work) => navigator.locks.request(name, work),
    watchers,
    announce: (key) => channel.postMessage(key),
    close: () => channel.close(),
  };
}
