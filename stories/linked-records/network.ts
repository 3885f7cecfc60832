import { type Layout, type LayoutSetting, openStore } from 'rx-sluice/store';

export const USERS = 48;
export const GROUP = 2;
const FRIENDS = 8;
const CALLS_A_ROUND = 400;
const UPDATE_EVERY = 20;

export const LAYOUTS: readonly LayoutSetting[] = ['auto', 'embed', 'reference'];

export interface Network {
  /** Runs a round of calls. One in twenty updates a user among `busy`, and the rest read. */
  run(busy: readonly number[]): Promise<void>;
  layouts(): Promise<(Layout | undefined)[]>;
  /** In the last round. */
  keysPerCall(): number;
  conversions(): number;
  close(): Promise<void>;
}

/** A store in memory, in which each user links to eight others. */
export async function openNetwork(layout: LayoutSetting): Promise<Network> {
  const db = await openStore({
    users: { key: 'id', links: { friends: { to: 'users', many: true } }, layout },
  });
  const ids = Array.from({ length: USERS }, (_, id) => id);
  for (const id of ids) {
    const friends = Array.from({ length: FRIENDS }, (_, i) => (id + 1 + i * 5) % USERS);
    await db.users.put({ id, posts: 0, friends });
  }

  const keysTouched = (): number => db.stats().keysRead + db.stats().keysWritten;
  let [reads, posts, keysPerCall] = [0, 0, 0];
  return {
    async run(busy) {
      const before = keysTouched();
      for (let call = 1; call <= CALLS_A_ROUND; call++) {
        if (busy.length === 0 || call % UPDATE_EVERY !== 0) await db.users.get(reads++ % USERS);
        else await db.users.update(busy[posts++ % busy.length], { posts });
      }
      await db.settled();
      keysPerCall = (keysTouched() - before) / CALLS_A_ROUND;
    },
    layouts: () => Promise.all(ids.map((id) => db.users.layoutOf(id))),
    keysPerCall: () => keysPerCall,
    conversions: () => db.stats().relayouts,
    close: () => db.close(),
  };
}
