import { fail, show } from '../schema/errors.js';
import type { Host, Stats, StoreBackend } from './backend.js';
import { Collection } from './collection.js';
import { define } from './definition.js';
import { Engine, type Settings } from './engine.js';
import { asSluiceError, rethrow } from './failures.js';
import { levelAt } from './level/index.js';
import { recordSchemas } from './manifest.js';
import { memory } from './memory/index.js';
import { checkNumber, checkOptions, checkTypes } from './options.js';
import { costPolicy, type Policy } from './policy.js';
import type { StoreSchemas } from './types.js';

export interface StoreOptions {
  /** A folder in Node, or the name of an IndexedDB database in a browser. Needs the package `level`. */
  readonly path?: string;
  /** In place of `path`. With neither, the records are kept in memory. */
  readonly backend?: StoreBackend;
  /** Chooses the layouts under `'auto'`. `costPolicy()` unless given. */
  readonly policy?: Policy;
  /** The milliseconds in which counts of reads and updates halve. An hour unless given. */
  readonly halfLife?: number;
  /** The milliseconds that a job waits. 1000 unless given. */
  readonly jobDelay?: number;
  /** With `false`, jobs are left to other processes and to `settled`. */
  readonly runJobs?: boolean;
  /** Takes the failures of background work, which is tried again. `console.error` unless given. */
  readonly onError?: (error: Error) => void;
}

export type Store<S extends StoreSchemas = StoreSchemas> = {
  readonly [Name in keyof S]: Collection<S[Name]>;
} & {
  /** Runs the delayed jobs now and waits for them. */
  settled(): Promise<void>;
  /** What this store has done since it was opened, bookkeeping included. */
  stats(): Stats;
  /** Waits for the calls under way and completes the live tables. Jobs that are still waiting stay stored. */
  close(): Promise<void>;
};

const OPTIONS = ['path', 'backend', 'policy', 'halfLife', 'jobDelay', 'runJobs', 'onError'];
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/**
 * Opens a store of linked records, which lays out each record by how it is used.
 *
 * @example
 * const db = await openStore({ users: { key: 'id', links: { friends: { to: 'users', many: true } } } });
 * await db.users.put({ id: 'b', name: 'Bob', friends: [] });
 * await db.users.put({ id: 'a', name: 'Ann', friends: ['b'] });
 * await db.users.get('a'); // { id: 'a', name: 'Ann', friends: [{ id: 'b', name: 'Bob', friends: [] }] }
 */
export async function openStore<const S extends StoreSchemas>(
  schemas: S,
  options: StoreOptions = {},
): Promise<Store<S>> {
  const definitions = define(schemas);
  checkOptions(options, OPTIONS, 'openStore');
  const settings = settingsOf(options);
  const host = hostFor(options.onError);
  const storage = await backendOf(options).open(host).catch(rethrow);
  const engine = new Engine(storage, definitions, settings, host);
  try {
    await recordSchemas(storage, definitions);
    await engine.jobs.start(settings.jobDelay, settings.runJobs);
  } catch (error) {
    await storage.close();
    rethrow(error);
  }
  return {
    ...Object.fromEntries(Array.from(definitions, ([name, each]) => [name, new Collection(engine, each)])),
    settled: () => engine.call(() => engine.settle()),
    stats: () => ({ ...host.stats }),
    close: () => engine.close(),
  } as Store<S>;
}

export function hostFor(onError: (error: Error) => void = console.error): Host {
  return {
    stats: { keysRead: 0, keysWritten: 0, relayouts: 0 },
    report: (error) => onError(asSluiceError(error)),
  };
}

function settingsOf(options: StoreOptions): Settings {
  const { policy = costPolicy(), halfLife = 3_600_000, jobDelay = 1000, runJobs = true, onError } = options;
  checkTypes({ policy, onError }, 'function');
  checkTypes({ runJobs }, 'boolean');
  checkNumber(halfLife, 'halfLife', 1);
  checkNumber(jobDelay, 'jobDelay', 0, LONGEST_TIMEOUT);
  return { policy, halfLife, jobDelay, runJobs };
}

function backendOf(options: StoreOptions): StoreBackend {
  const { path, backend } = options;
  // An unset variable must not quietly make a store that forgets everything.
  if (!('path' in options || 'backend' in options)) return memory();
  if (backend !== undefined) {
    if (path === undefined && typeof backend?.open === 'function' && !('sublevel' in backend)) return backend;
    fail(
      'INVALID_VALUE',
      'Give either a path, or as backend one of memory(), level(db) and valkey(connection).',
    );
  }
  if (typeof path === 'string' && path) return levelAt(path);
  return fail(
    'INVALID_VALUE',
    `Expected a path or a backend, got ${show(path)}. To keep the records in memory, leave both out.`,
  );
}
