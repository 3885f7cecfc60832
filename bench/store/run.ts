import { deepStrictEqual, strictEqual } from 'node:assert';
import { type LayoutSetting, memory, openStore } from 'rx-sluice/store';
import { valkey } from 'rx-sluice/store/valkey';
import { connectTo } from '../../scripts/valkey.js';
import { type Call, type Load, LOADS, makeCalls, makeUsers } from './workload.js';

export interface Task {
  readonly layout: LayoutSetting;
  readonly load: Load;
  readonly ports?: readonly number[];
}

export interface Outcome {
  readonly keys: number;
  readonly rate: number;
  readonly samples: number[];
  readonly relayouts: number;
}

const CLIENTS = 16;
/** A fixed layout costs the same from first call to last, so a slow one is stopped early. */
const FIXED_LIMIT_MS = { warmUp: 2000, measured: 8000 };

const { layout, load, ports } = JSON.parse(process.argv[2]) as Task;
const connection = ports && connectTo(ports);
const db = await openStore(
  { users: { key: 'id', links: { friends: { to: 'users', many: true } }, layout } },
  { backend: connection ? valkey(connection) : memory() },
);

const users = new Map(makeUsers().map((user) => [user.id, user]));

/** Returns the milliseconds of each call, and keeps `users` as the store should have them. */
async function perform(calls: readonly Call[], limit: number): Promise<number[]> {
  const deadline = layout === 'auto' ? Infinity : performance.now() + limit;
  const samples: number[] = [];
  const remaining = calls.entries();
  const client = async (): Promise<void> => {
    for (const [status, { id, isUpdate }] of remaining) {
      const [start, user] = [performance.now(), users.get(id)!];
      if (start > deadline) return;
      if (isUpdate) await db.users.update(id, { status: (user.status = status) });
      else strictEqual((await db.users.get(id))!.friends.length, user.friends.length);
      samples.push(performance.now() - start);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  await db.settled();
  return samples;
}

await Promise.all([...users.values()].map((user) => db.users.put(user)));
await db.settled();
if (LOADS[load].isSettled) await perform(makeCalls(load, 2), FIXED_LIMIT_MS.warmUp);

const calls = makeCalls(load, 3);
const [before, start] = [db.stats(), performance.now()];
const samples = await perform(calls, FIXED_LIMIT_MS.measured);
const [after, end] = [db.stats(), performance.now()];

for (const [id, user] of users) {
  deepStrictEqual(await db.users.get(id), {
    ...user,
    friends: user.friends.map((friend) => users.get(friend)),
  });
}
await db.close();
connection?.disconnect();

const outcome: Outcome = {
  keys: (after.keysRead + after.keysWritten - before.keysRead - before.keysWritten) / samples.length,
  rate: (samples.length / (end - start)) * 1000,
  samples,
  relayouts: after.relayouts - before.relayouts,
};
process.send!(outcome, () => process.disconnect());
