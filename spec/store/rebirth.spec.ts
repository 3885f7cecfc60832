import { MemoryLevel } from 'memory-level';
import { level, memory, openStore, type StoreBackend, type Swap } from 'rx-sluice/store';
import { describe, expect, it } from 'vitest';
import { addStar, seenBy, social } from './support.js';

/** Opens a store whose first swap of a kind stays on its way until `release`. */
async function openSlow(backend: StoreBackend, isHeld: (key: string, swap: Swap) => boolean) {
  let [hold, release] = [() => {}, () => {}];
  const held = new Promise<void>((resolve) => (hold = resolve));
  const released = new Promise<void>((resolve) => (release = resolve));
  const slow: StoreBackend = {
    async open(host) {
      const storage = await backend.open(host);
      const swap = storage.swap.bind(storage);
      storage.swap = async (key, change) => {
        if (isHeld(key, change)) {
          hold();
          await released;
        }
        return swap(key, change);
      };
      return storage;
    },
  };
  return { db: await openStore(social('embed'), { backend: slow }), held, release };
}

describe.each([
  ['memory', memory],
  ['level', () => level(new MemoryLevel())],
])('in %s, when a record is removed and put again by a new process,', (_, makeBackend) => {
  async function start(isHeld: Parameters<typeof openSlow>[1]) {
    const backend = makeBackend();
    const open = () => openStore(social('embed'), { backend });
    await addStar(await open(), 1);
    return { backend, open, ...(await openSlow(backend, isHeld)) };
  }

  it('a late unlink does not cancel its new link', async () => {
    const { open, db, held, release } = await start((key) => key === 'users:"star"');
    const deletion = db.users.delete(0);
    await held;
    await (await open()).settled();
    await (await open()).users.put({ id: 0, friends: ['star'] });
    release();
    await deletion;
    await db.users.update('star', { n: 1 });
    expect(await seenBy(db, 0)).toBe(1);
  });

  it('a late withdrawal does not stand for one of its new copies', async () => {
    const { backend, open, db, held, release } = await start((_, swap) => swap.data.includes('"n":1'));
    const update = db.users.update('star', { n: 1 }, { layout: 'reference' });
    await held;
    const other = await open();
    await other.users.delete(0);
    await other.users.delete('star');
    await addStar(await open(), 1);

    // This write has forbidden copies, but not yet removed them.
    const stuck = await openSlow(backend, (key) => key === 'users:0');
    void stuck.db.users.update('star', { n: 2 });
    await stuck.held;
    release();
    await update;
    expect(await seenBy(db, 0)).toBe(1);
  });
});
