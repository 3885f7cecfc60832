import { memory, openStore, type StoreBackend } from 'rx-sluice/store';
import { setImmediate as idle } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { addStar, seenBy, social } from './support.js';

it('gives no old copy to a record that links to the target while its referrers are being listed', async () => {
  const backend = memory();
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const slow: StoreBackend = {
    async open(host) {
      const storage = await backend.open(host);
      return { ...storage, referrers: (key) => released.then(() => storage.referrers(key)) };
    },
  };
  const db = await openStore(social('reference'), { backend });
  await addStar(db, 1);
  const conversion = (await openStore(social('reference'), { backend: slow })).users.relayout(
    'star',
    'embed',
  );
  await idle();

  await db.users.update('star', { n: 1 }, { layout: 'reference' });
  await db.users.put({ id: 1, friends: ['star'] });
  release();
  await conversion;
  expect([await seenBy(db, 0), await seenBy(db, 1)]).toEqual([1, 1]);
});
