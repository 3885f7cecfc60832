import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { column } from 'rx-sluice';
import { openStore, type StoreOptions } from 'rx-sluice/store';
import { valkey } from 'rx-sluice/store/valkey';
import { beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { connectTo, startValkey, type Valkey } from '../../scripts/valkey.js';
import { bundle } from './bundle.js';
import { sluice } from './command.js';
import type { Task } from './faults/process.js';
import { addStar, cost, eventually, repeat, seenBy, type Social, social } from './support.js';

const program = await bundle('spec/store/faults/process.ts');
const FANS = 8;
let cluster: Valkey;
let prefix: string;

beforeAll(async () => {
  cluster = await startValkey(3);
  return () => cluster.stop();
});
beforeEach(() => void (prefix = randomUUID()));

async function open(options?: StoreOptions) {
  const connection = connectTo(cluster.ports);
  const db = await openStore(social(), { backend: valkey(connection, { prefix }), onError() {}, ...options });
  onTestFinished(() => db.close().finally(() => connection.disconnect()));
  return db;
}

function start(field?: string) {
  const child = fork(program, [JSON.stringify({ ports: cluster.ports, prefix, field } satisfies Task)]);
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** Two writer processes, and a reader that must never see less than they have had acknowledged. */
function race(db: Social) {
  const acknowledged: Record<string, number> = { left: 0, right: 0 };
  const writers = Object.keys(acknowledged).map((field) =>
    start(field).on('message', (n) => (acknowledged[field] = n as number)),
  );
  const stale: unknown[] = [];
  let reads = 0;
  let isStopped = false;

  async function read() {
    while (!isStopped) {
      const floor = { ...acknowledged };
      try {
        const [star] = (await db.users.get(reads % FANS))!.friends;
        if (Object.keys(floor).some((field) => (star[field] ?? 0) < floor[field]))
          stale.push({ floor, star });
        reads++;
      } catch (error) {
        if ((error as { code?: string }).code !== 'BACKEND_FAILED') throw error;
      }
    }
  }
  const reader = read();
  onTestFinished(() => void (isStopped = true));

  return {
    async advance(writes: number) {
      const [before, readsBefore] = [{ ...acknowledged }, reads];
      const isAhead = (field: string) => acknowledged[field] >= before[field] + writes;
      await eventually(
        () => [isAhead('left'), isAhead('right'), reads > readsBefore + writes],
        [true, true, true],
      );
    },
    async finish() {
      const exits = writers.map((writer) => once(writer, 'close'));
      for (const writer of writers) writer.send('stop');
      expect(await Promise.all(exits)).toEqual([
        [0, null],
        [0, null],
      ]);
      isStopped = true;
      await reader;
      expect(stale).toEqual([]);
      const star = { id: 'star', n: 0, ...acknowledged };
      for (const [field, last] of Object.entries(acknowledged)) {
        await repeat(last, async (i) =>
          expect(await db.users.get(`${field}${i + 1}`)).toEqual({
            id: `${field}${i + 1}`,
            n: i + 1,
            friends: [star],
          }),
        );
      }
      return acknowledged;
    },
  };
}

describe('on a cluster', () => {
  it('two writer processes lose no write and cause no stale read', async () => {
    const db = await open();
    await addStar(db, FANS);
    const writers = race(db);
    await writers.advance(30);
    await writers.finish();
  });

  it('nor does a crash and restart of each node, and a live table catches up', async () => {
    const db = await open();
    await addStar(db, FANS);
    const table = await db.users.live({
      id: column.category({ key: true }),
      n: column.number({ nullable: true }),
    });
    const writers = race(db);
    await writers.advance(4);
    for (const node of cluster.nodes) {
      await node.kill();
      await node.start();
      await cluster.healthy();
      await writers.advance(4);
    }
    const { left, right } = await writers.finish();
    await eventually(() => table.count(), 1 + FANS + left + right);
  });

  it('a worker killed in mid-conversion leaves right answers, and work that the next one finishes', async () => {
    const fans = 200;
    const first = await open({ runJobs: false, policy: () => 'reference' });
    await addStar(first, fans);
    const db = await open({ runJobs: false, jobDelay: 0, policy: () => 'embed' });
    const readAll = (n: number) =>
      cost(db, () => repeat(fans, async (fan) => expect(await seenBy(db, fan)).toBe(n)));
    await db.users.update('star', { n: 1 });

    const worker = start();
    await once(worker, 'message');
    worker.kill('SIGKILL');
    await once(worker, 'exit');
    const { read } = await readAll(1);
    expect(read).toBeGreaterThanOrEqual(2 * fans - 20);
    expect(read).toBeLessThan(2 * fans);

    await open({ jobDelay: 0, policy: () => 'embed' });
    await eventually(async () => (await readAll(1)).read, fans);
    await db.users.update('star', { n: 2 });
    await readAll(2);
  });

  it('the command converts records beside a running application', async () => {
    const db = await open();
    await addStar(db, FANS);
    const place = ['--url', cluster.url, '--prefix', prefix];
    expect(await sluice('relayout', 'users', '--to', 'reference', ...place)).toMatchObject({
      code: 0,
      stdout: 'Converted 9 of 9 in users.\n',
    });
    expect(await db.users.layoutOf('star')).toBe('reference');
    expect((await sluice('relayout', 'users', '--url', cluster.url)).stderr).toContain(
      'There is no store there',
    );
  });

  it('a connection that could read an old value is refused', () => {
    const connection = connectTo(cluster.ports);
    onTestFinished(() => connection.disconnect());
    Object.assign(connection.options, { scaleReads: 'slave' });
    expect(() => valkey(connection)).toThrow('a replica could give an old value');
    expect(() => valkey(cluster.url as never)).toThrow('takes an ioredis client');
  });
});
