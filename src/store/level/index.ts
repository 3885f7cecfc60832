import { fail, show } from '../../schema/errors.js';
import type { StoreBackend } from '../backend.js';
import { missingPeer } from '../failures.js';
import type { LevelDatabase } from './database.js';
import { openLevel } from './level-storage.js';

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
  return { open: (host) => openLevel(db, host, false) };
}

/** A database that the store opens and closes itself. */
export function levelAt(path: string): StoreBackend {
  return {
    async open(host) {
      const { Level } = await import('level').catch(missingPeer('level', 'A store with a path'));
      return openLevel(new Level(path), host, true).catch((error: Error) => {
        if ((error.cause as { code?: string } | undefined)?.code !== 'LEVEL_LOCKED') throw error;
        return fail(
          'BACKEND_FAILED',
          `The folder ${show(path)} is locked by a store that has it open, in this process or another. Close that one first.`,
          { cause: error },
        );
      });
    },
  };
}
