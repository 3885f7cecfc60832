import { Table } from '../query/table.js';
import type { Schema } from '../schema/types.js';
import { mapInWaves, waves } from './concurrency.js';
import type { Definition } from './definition.js';
import type { Engine } from './engine.js';
import { NO_SLOTS } from './entries.js';
import { inGroups } from './groups.js';
import { collectionOf } from './keys.js';
import { Mirror } from './mirror.js';

const READ_AT_ONCE = 1024;

/** Loads a collection into a table and keeps it current. The table hears of each key's changes in their order. */
export async function follow<S extends Schema>(
  engine: Engine,
  definition: Definition,
  schema: S,
): Promise<Table<S>> {
  const { storage, entries } = engine;
  const mirror = new Mirror(schema, definition);
  /** While keys are being read, those that this store has written meanwhile. */
  let written: Set<string> | undefined;

  async function read(keys: readonly string[]): Promise<void> {
    const overtaken = (written = new Set());
    const heads = await storage.heads(keys);
    written = undefined;
    if (mirror.feeds.closed) return;
    const doubtful: string[] = [];
    keys.forEach((key, i) => {
      if (overtaken.has(key) || entries.isChanging(key)) doubtful.push(key);
      else mirror.offer(key, heads[i]?.data ?? '');
    });
    // A read that overlaps a write could be the older or the newer, so it is made again in its turn.
    await mapInWaves(doubtful, (key) =>
      entries.change(key, ({ before }) => mirror.offer(key, before.data), NO_SLOTS),
    );
  }

  const refresh = inGroups<{ keys: readonly string[]; hasGap?: boolean }, void>(async (requests) => {
    const named = requests.flatMap(({ keys }) => keys);
    const keys = requests.some(({ hasGap }) => hasGap) ? named.concat([...mirror.keys]) : named;
    for (const wave of waves(keys, READ_AT_ONCE)) {
      if (mirror.feeds.closed) return;
      await read(wave);
    }
    mirror.flush();
  });

  // This store's own writes take the short way, and so are in the table when they resolve.
  mirror.feeds.add(
    entries.stored.subscribe({
      next({ isWritten, key, data }) {
        if (!isWritten || collectionOf(key) !== definition.name) return;
        written?.add(key);
        mirror.offer(key, data);
        mirror.flush();
      },
      complete: () => mirror.dispose(),
    }),
  );
  try {
    mirror.feeds.add(await storage.watch(definition.name, (keys, hasGap) => refresh({ keys, hasGap })));
    await refresh({ keys: await storage.keys(definition.name) });
    mirror.checkFit();
    return new Table(mirror);
  } catch (error) {
    mirror.dispose();
    throw error;
  }
}
