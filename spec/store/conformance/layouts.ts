import { addStar, type Cases, cost, eventually, refused, repeat, same, seenBy, social } from '../support.js';

export const layouts: Cases = {
  async 'fetches the targets for which a record has no more room'({ open }) {
    const db = await open(social('embed'));
    const text = 'x'.repeat(1_500_000);
    await repeat(3, (id) => db.users.put({ id, text }));
    await db.users.put({ id: 'all', friends: [0, 1, 2] });
    same(
      (await db.users.get('all'))!.friends.map((friend) => friend.text === text),
      [true, true, true],
    );
    same(await cost(db, () => db.users.get('all')), { read: 2, written: 0 });
  },

  async 'keeps no copies in a long record, so that its targets never rewrite it'({ open }) {
    const db = await open(social('embed'));
    await addStar(db, 1);
    await db.users.update(0, { text: 'x'.repeat(70_000) });
    same(await cost(db, () => db.users.get(0)), { read: 2, written: 0 });
    same((await cost(db, () => db.users.update('star', { n: 1 }))).read, 1);
    same(await seenBy(db, 0), 1);
    await db.users.update(0, { text: '' });
    await db.users.update('star', { n: 2 });
    same([await cost(db, () => db.users.get(0)), await seenBy(db, 0)], [{ read: 1, written: 0 }, 2]);
  },

  async 'keeps nothing of an id that has neither a record nor a link to it'({ open }) {
    const first = await open(social());
    await addStar(first, 20);
    await first.users.put({ id: 'loner', friends: ['loner', 'never written'] });
    await Promise.all(['star', 'loner'].map((id) => first.users.delete(id)));
    await repeat(20, (id) => first.users.delete(id));
    same((await first.users.relayoutAll({ dryRun: true })).total, 0);
    await first.close();

    const db = await open(social());
    await addStar(db, 20);
    await db.users.update('star', { n: 1 });
    same(await seenBy(db, 19), 1);
  },

  async 'reads one key when embedded, also after an update, and one more per reference'({ open }) {
    const db = await open(social('embed'));
    await addStar(db, 2);
    await db.users.update('star', { n: 1 });
    same(await cost(db, () => db.users.get(0)), { read: 1, written: 0 });
    await db.users.relayout('star', 'reference');
    same(await cost(db, () => db.users.get(0)), { read: 2, written: 0 });
    same(db.stats().relayouts, 1);
  },

  async 'follows the load in both directions, by a job'({ open }) {
    const db = await open(social());
    await addStar(db, 2);
    await repeat(10, (n) => db.users.update('star', { n }));
    same(await db.users.layoutOf('star'), 'embed');
    await db.settled();
    same(await db.users.layoutOf('star'), 'reference');
    await repeat(700, () => db.users.get(0));
    await db.settled();
    same([await db.users.layoutOf('star'), await seenBy(db, 1), db.stats().relayouts], ['embed', 9, 2]);
    same(await cost(db, () => repeat(100, () => db.users.get(1))), { read: 100, written: 0 });
  },

  async 'runs a job by itself after its delay, also after settling'({ open }) {
    const db = await open(social(), {
      jobDelay: 50,
      policy: ({ size }) => (size > 19 ? 'reference' : 'embed'),
    });
    await addStar(db, 2);
    await db.users.update('star', { n: 100 });
    await db.settled();
    await db.users.update('star', { n: 1 });
    await eventually(() => db.users.layoutOf('star'), 'embed');
    await db.users.update('star', { n: 100 });
    await eventually(() => db.users.layoutOf('star'), 'reference');
  },

  async 'keeps records, pins and pending work over a restart'({ open }) {
    const first = await open(social());
    await addStar(first, 2);
    await first.users.put({ id: 'pinned' }, { layout: 'reference' });
    await repeat(5, (n) => first.users.update('star', { n }));
    await first.close();
    await refused(() => first.users.get(0), 'DISPOSED');

    const db = await open(social());
    same([await db.users.layoutOf('star'), await seenBy(db, 0)], ['embed', 4]);
    await db.settled();
    same([await db.users.layoutOf('star'), await db.users.layoutOf('pinned')], ['reference', 'reference']);
  },

  async 'finds work for which no job was queued'({ open }) {
    const first = await open(social(), { runJobs: false, jobDelay: 0 });
    await addStar(first, 2);
    await first.users.update('star', { n: 1 });
    await first.close();
    const db = await open(social(), { jobDelay: 0 });
    await eventually(() => db.users.layoutOf('star'), 'reference');
  },

  async 'references a record above maxLinks, unless it is pinned'({ open }) {
    const db = await open(social('auto', 3));
    await addStar(db, 3);
    await db.users.put({ id: 2, friends: ['star', 'star'] });
    same(await db.users.layoutOf('star'), 'embed');
    await db.users.put({ id: 3, friends: ['star'] });
    await repeat(200, () => db.users.get(0));
    await db.settled();
    same(await db.users.layoutOf('star'), 'reference');
    await db.users.relayout('star', 'embed');
    same(await cost(db, () => db.users.get(3)), { read: 1, written: 0 });
    await db.users.relayout('star', 'auto');
    same(await db.users.layoutOf('star'), 'reference');
  },

  async 'holds a pin against the load and later writes, until it is lifted'({ open }) {
    const db = await open(social());
    await addStar(db, 2);
    await db.users.update('star', {}, { layout: 'embed' });
    await repeat(10, (n) => db.users.put({ id: 'star', n }));
    await db.settled();
    same(await db.users.layoutOf('star'), 'embed');
    await db.users.update('star', {}, { layout: 'auto' });
    await db.settled();
    same(await db.users.layoutOf('star'), 'reference');
  },

  async 'converts a collection to a changed schema, but not in a dry run'({ open }) {
    const first = await open({ users: { key: 'id', layout: 'reference' } });
    await addStar(first as never, 4);
    await first.close();
    await refused(() => open({ users: { key: 'email' } }), 'INVALID_SCHEMA');

    const db = await open(social('embed'));
    const all = { total: 5, done: 5, found: 5, converted: 5 };
    same((await cost(db, async () => same(await db.users.relayoutAll({ dryRun: true }), all))).written, 0);
    same(await seenBy(db, 0), 0);
    same(await db.users.relayoutAll(), all);
    same(await db.users.relayoutAll(), { ...all, converted: 0 });
    same(await cost(db, () => db.users.get(0)), { read: 1, written: 0 });
  },

  async 'makes every copy when records that link to each other are put all at once'({ open, isShared }) {
    const first = await open(social('embed'));
    const stores = [first, isShared ? await open(social('embed')) : first];
    const size = 150;
    const user = (id: number, n: number) => ({
      id,
      n,
      friends: [7, 31, 0].map((step) => (id * step + n) % size),
    });
    const ids = Array.from({ length: size }, (_, id) => id);
    for (const n of [1, 2]) {
      await Promise.all(ids.map((id) => stores[id % 2].users.put(user(id, n))));
      await first.settled();
      const expected = ids.map((id) => ({
        id,
        n,
        friends: user(id, n).friends.map((friend) => user(friend, n)),
      }));
      const readAll = async () => same(await Promise.all(ids.map((id) => first.users.get(id))), expected);
      same(await cost(first, readAll), { read: size, written: 0 });
    }
  },

  async 'takes the copies of very many links, though one is updated meanwhile'({ open }) {
    const db = await open(social('embed'));
    const friends = Array.from({ length: 1100 }, (_, id) => id);
    await Promise.all(friends.slice(0, 20).map((id) => db.users.put({ id, n: 0 })));
    await Promise.all([db.users.put({ id: 'all', friends }), db.users.update(0, { n: 1 })]);
    await db.users.update('all', { friends: friends.slice(0, 10) });
    await db.users.update(9, { n: 2 });
    same(
      (await db.users.get('all'))!.friends.map(({ n }) => n),
      [1, 0, 0, 0, 0, 0, 0, 0, 0, 2],
    );
    same(await cost(db, () => db.users.get('all')), { read: 1, written: 0 });
    same((await db.users.relayoutAll({ dryRun: true })).total, 21);
  },

  async 'loses no update of concurrent writers, and shows each at once'({ open, isShared }) {
    const first = await open(social('embed'));
    const second = isShared ? await open(social('embed')) : first;
    await addStar(first, 3);
    await Promise.all(
      [first, second, first, second].map((db, writer) =>
        repeat(10, async (n) => {
          await db.users.update('star', { [`by${writer}`]: n });
          same((await (db === first ? second : first).users.get(n % 3))!.friends[0][`by${writer}`], n);
          await db.users.relayout('star', n % 2 ? 'embed' : 'reference');
        }),
      ),
    );
    const star = (await first.users.get(0))!.friends[0];
    same([star.by0, star.by1, star.by2, star.by3], [9, 9, 9, 9]);
  },
};
