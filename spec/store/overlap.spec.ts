import { column } from 'rx-sluice';
import { memory, openStore, type StoreBackend } from 'rx-sluice/store';
import { setImmediate as idle } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { social } from './support.js';

/** A live table whose store gets the replies to one kind of call only on `release`, and a second store. */
async function start(call: 'heads' | 'swap') {
  const backend = memory();
  let [released, release] = [Promise.resolve(), () => {}];
  const late = async <T>(reply: T | Promise<T>) => (await Promise.all([reply, released]))[0];
  const slow: StoreBackend = {
    async open(host) {
      const storage = await backend.open(host);
      return call === 'heads'
        ? { ...storage, heads: (keys) => late(storage.heads(keys)) }
        : { ...storage, swap: (key, swap) => late(storage.swap(key, swap)) };
    },
  };
  const db = await openStore(social(), { backend: slow });
  const table = await db.users.live({ id: column.string({ key: true }), n: column.number() });
  released = new Promise((resolve) => (release = resolve));
  return { db, table, release, other: await openStore(social(), { backend }) };
}

describe('a live table', () => {
  it('is not set back by a read that its own store has overtaken', async () => {
    const { db, other, table, release } = await start('heads');
    await other.users.put({ id: 'a', n: 1 });
    await idle();
    await db.users.delete('a');
    release();
    await idle();
    expect(table.toArray()).toEqual([]);
  });

  it('is not set back by its own store’s write that another has overtaken', async () => {
    const { db, other, table, release } = await start('swap');
    const put = db.users.put({ id: 'a', n: 1 });
    await idle();
    expect(await other.users.delete('a')).toBe(true);
    await idle();
    release();
    await put;
    await idle();
    expect(table.toArray()).toEqual([]);
  });
});
