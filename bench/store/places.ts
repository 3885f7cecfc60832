import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Level } from 'level';
import { memory, type StoreOptions } from 'rx-sluice/store';
import { valkey } from 'rx-sluice/store/valkey';
import { connectTo, startValkey } from '../../scripts/valkey.js';

/** A back end as hand-written code uses it, with writes as durable as the store's. */
export interface KeyValue {
  get(key: string): Promise<string | null | undefined>;
  getMany(keys: string[]): Promise<(string | null | undefined)[]>;
  set(key: string, value: string): Promise<unknown>;
  delete(key: string): Promise<unknown>;
  values(): Promise<string[]>;
  close(): Promise<void>;
}

/** An empty back end, for a store or for hand-written code. */
export interface Place {
  readonly options: StoreOptions;
  open(): Promise<KeyValue>;
  remove(): Promise<void>;
}

async function inMemory(): Promise<Place> {
  const map = new Map<string, string>();
  return {
    options: { backend: memory() },
    open: async () => ({
      get: async (key) => map.get(key),
      getMany: async (keys) => keys.map((key) => map.get(key)),
      set: async (key, value) => map.set(key, value),
      delete: async (key) => map.delete(key),
      values: async () => [...map.values()],
      async close() {},
    }),
    async remove() {},
  };
}

async function onDisk(): Promise<Place> {
  const path = await mkdtemp(join(tmpdir(), 'sluice-bench-'));
  return {
    options: { path },
    async open() {
      const db = new Level(path);
      await db.open();
      return {
        get: (key) => db.get(key),
        getMany: (keys) => db.getMany(keys),
        set: (key, value) => db.put(key, value, { sync: true }),
        delete: (key) => db.del(key, { sync: true }),
        values: () => db.values().all(),
        close: () => db.close(),
      };
    },
    remove: () => rm(path, { recursive: true }),
  };
}

async function onValkey(): Promise<Place> {
  const server = await startValkey(1);
  const client = connectTo(server.ports);
  await client.ping();
  return {
    options: { backend: valkey(client) },
    open: async () => ({
      get: (key) => client.get(key),
      getMany: async (keys) => (keys.length > 0 ? client.mget(keys) : []),
      set: (key, value) => client.set(key, value),
      delete: (key) => client.del(key),
      async values() {
        const pages: string[][] = [];
        let cursor = '0';
        do {
          const [next, keys] = await client.scan(cursor, 'COUNT', 1000);
          if (keys.length > 0) pages.push((await client.mget(keys)) as string[]);
          cursor = next;
        } while (cursor !== '0');
        return pages.flat();
      },
      async close() {},
    }),
    remove() {
      client.disconnect();
      return server.stop();
    },
  };
}

export const PLACES: Record<string, () => Promise<Place>> = {
  memory: inMemory,
  disk: onDisk,
  valkey: onValkey,
};
