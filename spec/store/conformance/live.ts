import { column } from 'rx-sluice';
import { type Cases, eventually, refused, repeat, same, social } from '../support.js';

const USERS = {
  id: column.string({ key: true }),
  age: column.number(),
  friends: column.tags({ nullable: true }),
};

export const live: Cases = {
  async 'gives diffs and related rows as soon as a write resolves'({ open }) {
    const { users } = await open(social());
    await users.put({ id: 'a', age: 30, friends: ['b', 'absent'], unlisted: true });
    await users.put({ id: 'b', age: 10 });
    const table = await users.live(USERS);
    const diffs: unknown[] = [];
    const parents = table.related('friends', table.where({ age: { lt: 18 } }));
    parents
      .changes$()
      .subscribe(({ added, removed }) => diffs.push([[...added.keys()], [...removed.keys()]]));

    await users.relayout('b', 'reference');
    await users.update('b', { age: 18 });
    await users.put({ id: 'absent', age: 1 });
    await users.delete('absent');
    same(diffs, [
      [['a'], []],
      [[], ['a']],
      [['a'], []],
      [[], ['a']],
    ]);
    same(table.get('b'), { id: 'b', age: 18, friends: null });
    await refused(() => table.insert({ id: 'c', age: 1 }), 'READ_ONLY');
  },

  async 'shows two tables the same order of writes, when a subscriber of one writes'({ open }) {
    const db = await open(social());
    const tables = [await db.users.live(USERS), await db.users.live(USERS)];
    tables[0].sum$('age').subscribe((age) => void (age === 1 && db.users.update('a', { age: 2 })));
    await db.users.put({ id: 'a', age: 1 });
    await db.settled();
    same(
      tables.map((table) => table.sum('age')),
      [2, 2],
    );
  },

  async 'misses no write made while it loads, by this store or another'({ open, isShared }) {
    const db = await open(social());
    const writer = isShared ? await open(social()) : db;
    const ids = Array.from({ length: 30 }, (_, i) => `u${i}`);
    await Promise.all(ids.map((id) => db.users.put({ id, age: 1 })));
    const writes = ids.map((id, i) =>
      i < 10 ? writer.users.delete(id) : writer.users.update(id, { age: 2 }),
    );
    const table = await db.users.live(USERS);
    await Promise.all(writes);
    await writer.users.put({ id: 'late', age: 100 });
    await eventually(() => [table.count(), table.sum('age')], [21, 140]);
  },

  async 'follows a record that another store deletes and puts again'({ open, isShared }) {
    const db = await open(social());
    const writer = isShared ? await open(social()) : db;
    await repeat(5, (age) => db.users.put({ id: 'a', age }));
    const table = await db.users.live(USERS);
    await writer.users.delete('a');
    await eventually(() => table.count(), 0);
    await writer.users.put({ id: 'a', age: 9 });
    await eventually(() => table.sum('age'), 9);
  },

  async 'derives a column from fields that the table does not show'({ open }) {
    const { users } = await open(social());
    await users.put({ id: 'a', address: { city: 'Oslo' } });
    const table = await users.live({
      id: USERS.id,
      city: column.category({ from: (row) => row.address.city }),
    });
    same(table.toArray(), [{ id: 'a', city: 'Oslo' }]);
  },

  async 'fails while a record does not fit, and recovers'({ open }) {
    const { users } = await open(social());
    const table = await users.live(USERS);
    const errors: string[] = [];
    table.count$().subscribe({ error: ({ code }) => errors.push(code) });
    await users.put({ id: 'a', age: 'old' });
    await users.put({ id: 7, age: 7 });
    await users.put({ id: 'b', age: 2 });
    same(errors, ['INVALID_VALUE']);
    await refused(() => table.count(), 'INVALID_VALUE');
    await refused(() => users.live(USERS), 'INVALID_VALUE');
    await users.update('a', { age: 90 });
    await users.delete(7);
    same(table.sum('age'), 92);
    await refused(() => users.live({ age: column.number() }), 'INVALID_SCHEMA');
  },

  async 'completes when the store closes'({ open }) {
    const db = await open(social());
    const events: unknown[] = [];
    (await db.users.live(USERS))
      .count$()
      .subscribe({ next: (n) => events.push(n), complete: () => events.push('end') });
    (await db.users.live(USERS)).dispose();
    void db.users.put({ id: 'a', age: 1 });
    await db.close();
    same(events, [0, 1, 'end']);
  },
};
