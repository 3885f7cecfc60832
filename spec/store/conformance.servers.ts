import { randomUUID } from 'node:crypto';
import { Cluster, type RedisOptions } from 'ioredis';
import { column } from 'rx-sluice';
import { openStore, type StoreBackend } from 'rx-sluice/store';
import { valkey } from 'rx-sluice/store/valkey';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { connectTo, startValkey } from '../../scripts/valkey.js';
import { bucketOf, DELETIONS_KEPT } from '../../src/store/valkey/key-space.js';
import { sluice } from './command.js';
import { conformance } from './conformance.js';
import fixture from './fixtures/valkey-1.json' with { type: 'json' };
import { expectFixtureOpens } from './format.js';
import { expectSwapsKept } from './storage.js';
import { eventually, repeat, runCase, social } from './support.js';

describe.each([
  ['one server', 1, false],
  ['a cluster', 3, true],
])('a store on %s', (_, size, pipelining) => {
  let url: string;
  let connection: ReturnType<typeof connectTo>;

  beforeAll(async () => {
    const servers = await startValkey(size);
    url = servers.url;
    connection = connectTo(servers.ports, pipelining);
    return () => {
      connection.disconnect();
      return servers.stop();
    };
  });

  it('opens format 1, also from the command line', async () => {
    for (const [command, ...args] of fixture) await connection.call(command, ...args);
    const { stdout } = await sluice('relayout', 'users', '--url', url, '--dry-run');
    expect(stdout).toBe('Would convert 1 of 4 in users.\n');
    await expectFixtureOpens({ backend: valkey(connection) });
  });

  it('keeps slots and referrers as a Map and a Set would', () =>
    expectSwapsKept(valkey(connection, { prefix: randomUUID() })));

  async function openPair(backend: StoreBackend) {
    const pair = await Promise.all([0, 1].map(() => openStore(social('embed'), { backend, runJobs: false })));
    for (const db of pair) onTestFinished(() => db.close());
    return pair;
  }

  it.each<RedisOptions>([{ stringNumbers: true }, { replyMapping: 'resp3' }, { protocol: 2 }])(
    'loses no concurrent update, and follows it, on a client with %j',
    async (redisOptions) => {
      const client =
        connection instanceof Cluster
          ? connection.duplicate([], { redisOptions })
          : connection.duplicate(redisOptions);
      onTestFinished(() => client.disconnect());
      const pair = await openPair(valkey(client, { prefix: randomUUID() }));
      await pair[0].users.put({ id: 'a', by0: 0, by1: 0 });
      const table = await pair[0].users.live({ id: column.string({ key: true }), by1: column.number() });
      await Promise.all(pair.map((db, i) => db.users.update('a', { [`by${i}`]: 1 })));
      expect(await pair[0].users.get('a')).toEqual({ id: 'a', by0: 1, by1: 1 });
      await eventually(() => table.sum('by1'), 1);
    },
  );

  it('answers a swap that is sent twice as it did at first, also if it removed its entry', async () => {
    const client = connection.duplicate();
    onTestFinished(() => client.disconnect());
    for (const command of ['eval', 'evalsha'] as const) {
      const send = client[command].bind(client) as (...args: unknown[]) => Promise<unknown>;
      Object.assign(client, { [command]: (...args: unknown[]) => send(...args).then(() => send(...args)) });
    }
    const [db] = await openPair(valkey(client, { prefix: randomUUID() }));
    await db.users.put({ id: 'a' });
    expect([await db.users.delete('a'), await db.users.delete('a')]).toEqual([true, false]);
  });

  it('shares commands between overlapping writes, also once the server has forgotten its scripts', async () => {
    const [db] = await openPair(valkey(connection, { prefix: randomUUID() }));
    const nodes = connection instanceof Cluster ? connection.nodes('master') : [connection];
    await Promise.all(nodes.map((node) => node.script('FLUSH')));
    const sent = vi.spyOn(connection, 'evalsha');
    onTestFinished(() => sent.mockRestore());
    await Promise.all(Array.from({ length: 2000 }, (_, id) => db.users.put({ id })));
    expect(sent.mock.calls.length).toBeLessThan(2000);
    expect((await db.users.relayoutAll({ dryRun: true })).found).toBe(2000);
  });

  it('lists a bounded number of deletions, and a live table that missed more still catches up', async () => {
    const prefix = randomUUID();
    const real = valkey(connection, { prefix });
    let stall = Promise.resolve();
    const [reader, writer] = await openPair({
      async open(host) {
        const storage = await real.open(host);
        const watch = storage.watch.bind(storage);
        storage.watch = (collection, notify) =>
          watch(collection, (...news) => stall.then(() => notify(...news)));
        return storage;
      },
    });
    const ids = Array.from({ length: 40_000 }, (_, id) => id).filter((id) => bucketOf(`users:${id}`) === 0);
    await Promise.all(ids.map((id) => writer.users.put({ id })));
    const table = await reader.users.live({ id: column.number({ key: true }) });
    expect(table.count()).toBeGreaterThan(2 * DELETIONS_KEPT);

    let resume = () => {};
    stall = new Promise((resolve) => (resume = resolve));
    await repeat(ids.length - 1, (i) => writer.users.delete(ids[i]));
    resume();
    await eventually(() => table.toArray(), [{ id: ids.at(-1) }]);
    expect(await connection.zcard(`{${prefix}:0}g/users`)).toBe(DELETIONS_KEPT);
    expect(await connection.ttl(`{${prefix}:0}e/users:${ids[0]}`)).not.toBe(-1);
  });

  it.each(Object.keys(conformance))('%s', (name) => {
    const backend = valkey(connection, { prefix: randomUUID() });
    return runCase(conformance[name], {
      open: (schemas, options) => openStore(schemas, { ...options, backend }),
      isShared: true,
    });
  });
});
