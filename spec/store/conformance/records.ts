import {
  type Cases,
  LAYOUTS,
  refused,
  repeat,
  same,
  type Social,
  social,
  addStar,
  seenBy,
} from '../support.js';

const ODD_IDS = [
  '__proto__',
  'constructor',
  'a:b',
  '{x}',
  '}{',
  '',
  ' ',
  'a\tb\n',
  '"',
  '*',
  '\ud800',
  '\ud801',
  '😀',
  1,
  '1',
  -1.5,
];

const cases: Record<string, (db: Social) => Promise<void>> = {
  async 'resolves links one level deep, in order, with repeats'({ users, teams }) {
    const [b, c] = [
      { id: 'b', friends: ['c'] },
      { id: 'c', tags: [1, { deep: null }] },
    ];
    await users.put(b);
    await users.put(c);
    await teams.put({ code: 'b', lead: 'c' });
    await users.put({ id: 'a', friends: ['c', 'b', 'c'], team: 'b' });
    same(await users.get('a'), { id: 'a', friends: [c, b, c], team: { code: 'b', lead: 'c' } });
    same(await teams.get('b'), { code: 'b', lead: c });
    same(await users.get('c'), c);
  },

  async 'shows an update through cycles and self-links'({ users }) {
    await users.put({ id: 'a', n: 0, friends: ['a', 'b'] });
    await users.put({ id: 'b', friends: ['a'] });
    same(await users.update('a', { n: 1, skipped: undefined }), true);
    const a = { id: 'a', n: 1, friends: ['a', 'b'] };
    same(await users.get('a'), { ...a, friends: [a, { id: 'b', friends: ['a'] }] });
    same(await users.get('b'), { id: 'b', friends: [a] });
  },

  async 'leaves out targets while they do not exist'({ users, teams }) {
    await users.put({ id: 'a', friends: ['b'], team: 't' });
    for (const n of [1, 2]) {
      same(await users.get('a'), { id: 'a', friends: [], team: null });
      same([await users.get('b'), await users.layoutOf('b')], [undefined, undefined]);
      same(
        [await users.update('b', { n }), await users.delete('b'), await users.relayout('b', 'embed')],
        [false, false, false],
      );
      await users.put({ id: 'b', n });
      await teams.put({ code: 't', n });
      same(await users.get('a'), { id: 'a', friends: [{ id: 'b', n }], team: { code: 't', n } });
      same([await users.delete('b'), await teams.delete('t')], [true, true]);
    }
  },

  async 'forgets a dropped link, and follows one made again'(db) {
    await addStar(db, 2);
    await db.users.update(0, { friends: [] });
    await db.users.delete(1);
    await db.users.update('star', { n: 1 });
    same([await seenBy(db, 0), await db.users.get(1)], [undefined, undefined]);
    await repeat(2, (id) => db.users.put({ id, friends: ['star'] }));
    await db.users.put({ id: 'star', n: 2 });
    same([await seenBy(db, 0), await seenBy(db, 1)], [2, 2]);
  },

  async 'keeps odd ids and field names apart'({ users }) {
    await users.put({ id: 'all', friends: ODD_IDS });
    await repeat(ODD_IDS.length, (n) => users.put({ id: ODD_IDS[n], n: -1 }));
    await repeat(ODD_IDS.length, (n) =>
      users.update(ODD_IDS[n], { n, ['__proto__']: { text: 'a\tb\n\ud800' } }),
    );
    const expected = ODD_IDS.map((id, n) => ({ id, n, ['__proto__']: { text: 'a\tb\n\ud800' } }));
    same((await users.get('all'))!.friends, expected);
    same((await users.relayoutAll({ dryRun: true })).found, ODD_IDS.length + 1);
  },

  async 'refuses an invalid record whole'(db) {
    await addStar(db, 1);
    const bad = [
      { friends: 'a' },
      { friends: [null] },
      { friends: [{ id: 1 }] },
      { team: ['t'] },
      { at: new Date() },
      { x: [NaN] },
      { x: 1n },
    ];
    for (const fields of bad as {}[]) {
      await refused(() => db.users.put({ id: 'star', n: 9, ...fields }), 'INVALID_VALUE');
      await refused(() => db.users.update('star', { n: 9, ...fields }), 'INVALID_VALUE');
    }
    for (const record of [{ n: 9 }, { id: null }, { id: true }, { id: NaN }, null, []]) {
      await refused(() => db.users.put(record as never), 'INVALID_VALUE');
    }
    await refused(() => db.users.update('star', { id: 'moon', n: 9 }), 'INVALID_VALUE');
    await refused(() => db.users.update('star', { n: 9 }, { layout: 'flat' as never }), 'INVALID_VALUE');
    await refused(() => db.users.update('star', { n: 9, text: 'x'.repeat(16_000_000) }), 'LIMIT_EXCEEDED');
    await refused(() => db.users.delete(undefined as never), 'INVALID_VALUE');
    same(await db.users.get(0), { id: 0, friends: [{ id: 'star', n: 0 }] });
  },

  async 'shares no object with its caller'({ users }) {
    const record = { id: 'a', list: [1], friends: ['a'] };
    const written = users.put(record);
    record.list.push(2);
    await written;
    (await users.get('a'))!.friends[0].list.push(3);
    same((await users.get('a'))!.friends[0].list, [1]);
  },

  async 'applies unawaited writes in the order of their calls'(db) {
    await addStar(db, 3);
    const { users } = db;
    await Promise.all([
      users.delete('star'),
      users.put({ id: 'star', n: 1 }),
      users.update('star', { n: 2 }),
    ]);
    same(await seenBy(db, 2), 2);
  },
};

/** Each case expects the same results under every layout. */
export const records: Cases = Object.fromEntries(
  LAYOUTS.flatMap((layout) =>
    Object.entries(cases).map(([name, test]) => [
      `${name} (${layout})`,
      async ({ open }) => test(await open(social(layout))),
    ]),
  ),
);
