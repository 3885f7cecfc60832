// Runs in Node and in a browser, so it uses no test framework.
import type { Store, StoreOptions, StoreSchemas } from 'rx-sluice/store';

/** Opens the same, initially empty, store each time that it is called. */
export type Open = <const S extends StoreSchemas>(schemas: S, options?: StoreOptions) => Promise<Store<S>>;

export interface Place {
  open: Open;
  /** Whether two stores can have it open at once. */
  isShared: boolean;
}

export type Cases = Record<string, (place: Place) => Promise<void>>;

export const LAYOUTS = ['auto', 'embed', 'reference'] as const;
/** Keeps jobs waiting until `settled`. */
export const NEVER = 3_600_000;

export function social(layout: (typeof LAYOUTS)[number] = 'auto', maxLinks = 1000) {
  const links = { friends: { to: 'users', many: true }, team: { to: 'teams' } } as const;
  return {
    users: { key: 'id', links, layout, maxLinks },
    teams: { key: 'code', links: { lead: { to: 'users' } }, layout },
  } as const;
}

export type Social = Store<ReturnType<typeof social>>;

export function same(actual: unknown, expected: unknown) {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (got !== wanted) throw new Error(`Expected ${wanted}, got ${got}`);
}

export async function refused(work: () => unknown, code: string) {
  const outcome = await Promise.resolve()
    .then(work)
    .then(
      () => 'no error',
      (error) => `${error.name} ${error.code}`,
    );
  same(outcome, `SluiceError ${code}`);
}

export async function eventually(read: () => unknown, expected: unknown) {
  for (const deadline = Date.now() + 60_000; ; await new Promise((wake) => setTimeout(wake, 10))) {
    try {
      return same(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function repeat(times: number, work: (i: number) => Promise<unknown>) {
  for (let i = 0; i < times; i++) await work(i);
}

/** The keys that `work` reads and writes. */
export async function cost(db: Social, work: () => Promise<unknown>) {
  const before = db.stats();
  await work();
  const after = db.stats();
  return { read: after.keysRead - before.keysRead, written: after.keysWritten - before.keysWritten };
}

/** A user `star`, and users 0, 1… who link to it. */
export async function addStar(db: Social, fans: number) {
  await db.users.put({ id: 'star', n: 0 });
  await Promise.all(Array.from({ length: fans }, (_, id) => db.users.put({ id, friends: ['star'] })));
}

export const seenBy = async (db: Social, fan: number) => (await db.users.get(fan))!.friends[0]?.n;

/** Gives a case its own `open`, and closes whatever it leaves open. Background errors fail it. */
export async function runCase(test: Cases[string], { open, isShared }: Place) {
  const stores: { close(): Promise<void> }[] = [];
  const errors: string[] = [];
  const onError = (error: Error) => void errors.push(error.message);
  try {
    await test({
      isShared,
      async open(schemas, options) {
        const db = await open(schemas, { jobDelay: NEVER, onError, ...options });
        stores.push(db);
        return db;
      },
    });
  } finally {
    await Promise.all(stores.map((db) => db.close()));
  }
  same(errors, []);
}
