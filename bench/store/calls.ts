// Times every call of a store beside hand-written code on the same back end.
// Usage: npm run bench:store:calls [-- --rows 1000000 --variant memory|disk|valkey]
import { bytesInUse, bytesPerRow } from '../support/harness.js';
import type { Measurements } from '../support/measure.js';
import { seeded } from '../support/random.js';
import { type Client, compareClients, load, read, timeCalls, timeWrites, type User } from './clients.js';
import { idOf } from './workload.js';

const FRIENDS = 3;
const WRITES = 250;
const READS = 5000;

await compareClients('Store calls', [1000, 100_000], async (open, { rows, seed, variant = 'memory' }) => {
  const random = seeded(seed);
  const anyId = (): string => idOf(Math.floor(random() * rows));
  const userAt = (index: number): User => ({
    id: idOf(index),
    name: `Name of user ${index}`,
    status: index % 100,
    friends: Array.from({ length: FRIENDS }, anyId),
  });
  /** Each kind of write has users of its own, so that none finds them converted or deleted by another. */
  const idIn = (part: number, index: number): string =>
    idOf(Math.floor(((part + index / WRITES) * rows) / 4));

  const results: Measurements = {};
  const baseline = await bytesInUse();
  let client: Client = await open();
  results['put, 256 at a time'] = await load(client, rows, userAt);
  if (variant === 'memory') results['Memory a record'] = await bytesPerRow(baseline, rows);
  results.close = await timeCalls(1, () => client.close());
  results.open = await timeCalls(1, async () => (client = await open()));

  await timeCalls(READS, () => read(client, anyId()));
  results.get = await timeCalls(READS, () => read(client, anyId()));
  results.layoutOf = await timeCalls(READS, () => client.layoutOf(anyId()));
  const writes: Record<string, (index: number) => Promise<unknown>> = {
    put: (index) => client.put(userAt(rows + index)),
    'update, embedded': (index) => client.update(idIn(0, index), { status: index }),
    relayout: (index) => client.relayout(idIn(1, index), 'reference'),
    'update, referenced': (index) => client.update(idIn(1, index), { status: index }),
    delete: (index) => client.delete(idIn(2, index)),
  };
  for (const [name, write] of Object.entries(writes)) {
    results[name] = await timeWrites(WRITES, write);
  }
  const ids = Array.from({ length: WRITES }, (_, index) => idIn(3, index));
  results[`relayoutAll of ${WRITES}`] = await timeWrites(1, () => client.relayoutAll(ids, 'reference'));
  results['settled, after those'] = await timeCalls(1, () => client.settled());
  results['settled, idle'] = await timeCalls(20, () => client.settled());
  results.live = await timeCalls(1, async () => (await client.live()).sum('status'));
  await client.close();
  return results;
});
