import { tmpdir } from 'node:os';
import { MemoryLevel } from 'memory-level';
import { memory, openStore, STORE_LIMITS, type StoreBackend } from 'rx-sluice/store';
import { describe, expect, it, onTestFinished } from 'vitest';
import { bundle } from './bundle.js';
import { runNode } from './command.js';
import { temporaryFolder } from './folders.js';
import { addStar, cost, refused, seenBy, social } from './support.js';

const bare = await bundle('spec/store/bare.ts', tmpdir());

describe('openStore', () => {
  it('works in memory with no peer installed, lets the process end, and names the peer that a path needs', async () => {
    const { code, stdout } = await runNode(bare, [temporaryFolder()]);
    expect([code, ...stdout.split('\n')]).toEqual([
      0,
      '{"id":1}',
      expect.stringContaining('npm install level'),
      '',
    ]);
  });

  it.each([
    [null],
    [{ users: {} }],
    [{ close: { key: 'id' } }],
    [{ 'a:b': { key: 'id' } }],
    [{ users: { key: 'id', layuot: 'embed' } }],
    [{ users: { key: 'id', layout: 'flat' } }],
    [{ users: { key: 'id', maxLinks: -1 } }],
    [{ users: { key: 'id', links: { team: { to: 'teams' } } } }],
    [{ users: { key: 'id', links: { id: { to: 'users' } } } }],
  ])('refuses the schemas %j', (schemas) =>
    expect(openStore(schemas as never)).rejects.toMatchObject({ code: 'INVALID_SCHEMA' }),
  );

  it.each([
    ['an unset path', { path: undefined }],
    ['an unset back end', { backend: undefined }],
    ['a misspelt path', { pth: './data' }],
    ['a path and a back end', { path: './data', backend: memory() }],
    ['a bare database', { backend: new MemoryLevel() }],
    ['a policy that is no function', { policy: 'embed' }],
    ['text as runJobs', { runJobs: 'false' }],
    ['a negative delay', { jobDelay: -1 }],
  ])('refuses %s', (_, options) =>
    expect(openStore(social(), options as never)).rejects.toMatchObject({ code: 'INVALID_VALUE' }),
  );

  it('refuses a folder that is open already', async () => {
    const path = temporaryFolder();
    const db = await openStore(social(), { path });
    await expect(openStore(social(), { path })).rejects.toMatchObject({
      code: 'BACKEND_FAILED',
      message: expect.stringContaining('Close that one first'),
    });
    await db.close();
  });

  it('does not blame the back end for a bad option of relayoutAll, and counts a repeated id once', async () => {
    const db = await openStore(social());
    await addStar(db, 1);
    for (const options of [{ dryRun: 'no' }, { onProgress: 1 }, { onProgress: () => JSON.parse('{') }]) {
      await refused(() => db.users.relayoutAll(options as never), 'INVALID_VALUE');
    }
    expect(await db.users.relayoutAll({ ids: [0, 0] })).toMatchObject({ total: 1, found: 1 });
  });

  it('refuses a new id once memory holds the most, and keeps the others', async () => {
    const { idsInMemory } = STORE_LIMITS;
    onTestFinished(() => void Object.assign(STORE_LIMITS, { idsInMemory }));
    Object.assign(STORE_LIMITS, { idsInMemory: 3 });
    const db = await openStore(social());
    await addStar(db, 2);
    await refused(() => db.users.put({ id: 2 }), 'LIMIT_EXCEEDED');
    await db.users.update('star', { n: 1 });
    expect([await seenBy(db, 1), await db.users.get(2)]).toEqual([1, undefined]);
  });

  it('rejects a write that the back end fails, but not one that is stored and only lacks its copies', async () => {
    let failsOn = (_change: string) => false;
    const backend: StoreBackend = {
      async open(host) {
        const storage = await memory().open(host);
        return {
          ...storage,
          swap: (key, swap) =>
            failsOn(Array.from(swap.slots ?? [], ([target, slot]) => target + slot?.data).join() || swap.data)
              ? Promise.reject(new Error('disk full'))
              : storage.swap(key, swap),
        };
      },
    };
    const errors: string[] = [];
    const db = await openStore(social('embed'), { backend, onError: ({ message }) => errors.push(message) });
    await addStar(db, 1);
    failsOn = (text) => text.includes('"n":1');
    await refused(() => db.users.update('star', { n: 1 }), 'BACKEND_FAILED');
    expect(await seenBy(db, 0)).toBe(0);

    failsOn = (text) => text.startsWith('users:"star"') && text.includes('"n":2');
    await db.users.update('star', { n: 2 });
    expect([await seenBy(db, 0), errors]).toEqual([2, [expect.stringContaining('disk full')]]);
    failsOn = () => false;
    await db.settled();
    expect(await cost(db, () => seenBy(db, 0))).toEqual({ read: 1, written: 0 });
  });
});
