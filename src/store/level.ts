import { fail, show } from '../schema/errors.js';
import type { StoreBackend } from './backend.js';
import { missingPeer } from './failures.js';
import { type LevelDatabase, LevelStorage } from './level-storage.js';

/**
 * Keeps records in an `abstract-level` database of yours, under the sublevel `sluice`. You close the database.
 *
 * @example
 * await openStore(schemas, { backend: level(new MemoryLevel()) });
 */
export function level(db: LevelDatabase): StoreBackend {
  if (typeof db?.sublevel !== 'function') {
    fail(
      'INVALID_VALUE',
      `level takes a database such as new Level(path) or new MemoryLevel(), not ${show(db)}.`,
    );
  }
  return { open: async (host) => new LevelStorage(db, host, false).opened() };
}

/** A database that the store opens and closes itself. */
export function levelAt(path: string): StoreBackend {
  return {
    async open(host) {
      const { Level } = await import('level').catch(missingPeer('level', 'A store with a path'));
      return new LevelStorage(new Level(path), host, true).opened();
    },
  };
}
