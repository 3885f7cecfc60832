// Times a record that every other links to, and one that links to every other, beside hand-written code.
// Usage: npm run bench:store:hubs [-- --rows 100000 --variant memory|disk|valkey]
import type { Measurements } from '../support/measure.js';
import { compareClients, load, read, timeCalls, timeWrites, type User } from './clients.js';
import { idOf } from './workload.js';

const user = (id: string, friends: string[]): User => ({ id, name: `Name of ${id}`, status: 1, friends });

await compareClients('Store hubs', [1000, 10_000], async (open, { rows }) => {
  const client = await open();
  const ids = Array.from({ length: rows }, (_, index) => idOf(index));
  const results: Measurements = {};

  await client.put(user('star', []));
  results['Star: put fans, 256 at a time'] = await load(client, rows, (index) => user(ids[index], ['star']));
  results['Star: put a fan'] = await timeWrites(100, (index) =>
    client.put(user(idOf(rows + index), ['star'])),
  );
  await client.settled();
  results['Star: update it'] = await timeWrites(100, (status) => client.update('star', { status }));
  results['Star: get a fan'] = await timeCalls(1000, (index) => read(client, ids[index % rows]));
  results['Star: pin it to embed'] = await timeWrites(1, () => client.relayout('star', 'embed'));
  results['Star: update it, pinned'] = await timeWrites(1, () => client.update('star', { status: 0 }));

  results['List: put it'] = await timeWrites(1, () => client.put(user('list', ids)));
  results['List: get it'] = await timeCalls(3, () => read(client, 'list'));
  results['List: update a member'] = await timeWrites(50, (status) => client.update(ids[status], { status }));
  results['List: drop a member'] = await timeWrites(3, (index) =>
    client.update('list', { friends: ids.slice(index + 1) }),
  );
  results['List: delete it'] = await timeWrites(1, () => client.delete('list'));
  await client.close();
  return results;
});
