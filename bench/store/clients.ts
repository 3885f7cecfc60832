import { column, fromRows, type Table } from 'rx-sluice';
import { type Layout, openStore, type StoredRecord } from 'rx-sluice/store';
import { digest, type Measurement, type Measurements } from '../support/measure.js';
import { compare, type Setting } from '../support/harness.js';
import { type Place, PLACES } from './places.js';

const COLUMNS = {
  id: column.string({ key: true }),
  name: column.string(),
  status: column.number(),
  friends: column.tags(),
};

export type User = { id: string; name: string; status: number; friends: string[] };

export interface Client {
  put(user: User): Promise<unknown>;
  get(id: string): Promise<StoredRecord | undefined>;
  update(id: string, patch: Partial<User>): Promise<unknown>;
  delete(id: string): Promise<unknown>;
  layoutOf(id: string): Promise<unknown>;
  relayout(id: string, layout: Layout): Promise<unknown>;
  relayoutAll(ids: string[], layout: Layout): Promise<unknown>;
  live(): Promise<Table<typeof COLUMNS>>;
  settled(): Promise<void>;
  close(): Promise<void>;
}

async function sluice({ options }: Place): Promise<Client> {
  const db = await openStore(
    { users: { key: 'id', links: { friends: { to: 'users', many: true } } } },
    options,
  );
  return {
    ...db,
    put: (user) => db.users.put(user),
    get: (id) => db.users.get(id),
    update: (id, patch) => db.users.update(id, patch),
    delete: (id) => db.users.delete(id),
    layoutOf: (id) => db.users.layoutOf(id),
    relayout: (id, layout) => db.users.relayout(id, layout),
    relayoutAll: (ids, layout) => db.users.relayoutAll({ ids, layout }),
    live: () => db.users.live(COLUMNS),
  };
}

/**
 * JSON under each id, with ids in the links. It checks nothing, can lose one of two concurrent updates, and its table
 * does not follow. Having no layouts, it reads the record for `layoutOf` and rewrites it for `relayout`.
 */
async function byHand(place: Place): Promise<Client> {
  const db = await place.open();
  const update = async (id: string, patch: Partial<User>): Promise<unknown> =>
    db.set(id, JSON.stringify({ ...JSON.parse((await db.get(id))!), ...patch }));
  return {
    put: (user) => db.set(user.id, JSON.stringify(user)),
    async get(id) {
      const user = JSON.parse((await db.get(id))!) as User;
      const texts = await db.getMany(user.friends);
      return { ...user, friends: texts.filter(Boolean).map((text) => JSON.parse(text!)) };
    },
    update,
    delete: (id) => db.delete(id),
    layoutOf: (id) => db.get(id),
    relayout: (id) => update(id, {}),
    relayoutAll: (ids) => Promise.all(ids.map((id) => update(id, {}))),
    live: async () =>
      fromRows(
        COLUMNS,
        (await db.values()).map((text) => JSON.parse(text)),
      ),
    async settled() {},
    close: () => db.close(),
  };
}

/** Runs `work` through the store and through hand-written code, each on an empty back end named by the variant. */
export function compareClients(
  title: string,
  sizes: number[],
  work: (open: () => Promise<Client>, setting: Setting) => Promise<Measurements>,
): Promise<void> {
  const engine = (connect: typeof sluice) => async (setting: Setting) => {
    const place = await PLACES[setting.variant ?? 'memory']();
    return work(() => connect(place), setting).finally(() => place.remove());
  };
  const settings = Object.keys(PLACES).flatMap((variant) => sizes.map((rows) => ({ rows, variant })));
  return compare(title, { Sluice: engine(sluice), 'By hand': engine(byHand) }, settings, { underTsx: true });
}

/** Times calls one after another. Those that resolve to a number are compared with the other client's. */
export async function timeCalls(
  count: number,
  call: (index: number) => Promise<unknown>,
): Promise<Measurement> {
  const samples = [];
  let answer = 0;
  for (let index = 0; index < count; index++) {
    const start = performance.now();
    const result = await call(index);
    samples.push(performance.now() - start);
    if (typeof result === 'number') answer = digest(answer, result);
  }
  return { samples, unit: 'ms', answer };
}

/** Times calls whose results differ between the clients. */
export async function timeWrites(
  count: number,
  call: (index: number) => Promise<unknown>,
): Promise<Measurement> {
  return { ...(await timeCalls(count, call)), answer: undefined };
}

/** Puts `count` users, 256 at a time, and gives the time for each. */
export async function load(
  client: Client,
  count: number,
  userAt: (index: number) => User,
): Promise<Measurement> {
  const start = performance.now();
  let next = 0;
  const loader = async (): Promise<void> => {
    while (next < count) await client.put(userAt(next++));
  };
  await Promise.all(Array.from({ length: 256 }, loader));
  return { samples: [(performance.now() - start) / count], unit: 'ms' };
}

/** A number that depends on a user and on all their friends. */
export async function read(client: Client, id: string): Promise<number> {
  const { status, friends } = (await client.get(id))!;
  return (friends as User[]).reduce((sum, friend) => digest(sum, friend.status), status as number);
}
