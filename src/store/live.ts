import { Table } from '../query/table.js';
import type { Schema } from '../schema/types.js';
import { waves } from './concurrency.js';
import type { Definition } from './definition.js';
import type { Engine } from './engine.js';
import { decodeHead } from './head.js';
import { collectionOf } from './keys.js';
import { Mirror } from './mirror.js';

/** Loads a collection into a table and keeps it current. */
export async function follow<S extends Schema>(
  engine: Engine,
  definition: Definition,
  schema: S,
): Promise<Table<S>> {
  const { storage, entries } = engine;
  const mirror = new Mirror(schema, definition);
  const refresh = async (keys: string[]): Promise<void> => {
    for (const wave of waves(keys)) {
      (await storage.heads(wave)).forEach((head, i) => mirror.offer(wave[i], decodeHead(head)));
    }
    mirror.flush();
  };

  // This store's own writes take the short way, and so are in the table when they resolve.
  mirror.feeds.add(
    entries.stored.subscribe({
      next(draft) {
        if (!draft.isWritten || collectionOf(draft.key) !== definition.name) return;
        mirror.offer(draft.key, draft);
        mirror.flush();
      },
      complete: () => mirror.dispose(),
    }),
  );
  try {
    mirror.feeds.add(await storage.watch(definition.name, refresh));
    await refresh(await storage.keys(definition.name));
    mirror.checkFit();
    return new Table(mirror);
  } catch (error) {
    mirror.dispose();
    throw error;
  }
}
