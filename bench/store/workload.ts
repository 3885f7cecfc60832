import { seeded, shuffle } from '../support/random.js';

export const USERS = 400;
const FRIENDS = 40;
const POPULAR = 5;
/** How likely a user is to follow each popular one. */
const FOLLOWING = 0.5;

/** `toPopular` is the share of the updates that go to popular users. `isSettled` loads run once unmeasured first. */
export const LOADS = {
  skewed: { calls: 12_000, updates: 0.05, toPopular: 0.9, isSettled: false },
  'skewed-1%': { calls: 12_000, updates: 0.01, toPopular: 0.9, isSettled: false },
  'skewed-20%': { calls: 12_000, updates: 0.2, toPopular: 0.9, isSettled: false },
  'read-only': { calls: 8000, updates: 0, toPopular: 0, isSettled: true },
  'write-only': { calls: 12_000, updates: 1, toPopular: 0, isSettled: true },
};

export type Load = keyof typeof LOADS;

export interface Call {
  readonly id: string;
  readonly isUpdate: boolean;
}

export const idOf = (user: number): string => `user-${user}`;

/** The first few users are the popular ones. */
export function makeUsers(): { id: string; name: string; status: number; friends: string[] }[] {
  const random = seeded(1);
  const ids = Array.from({ length: USERS }, (_, user) => idOf(user));
  return ids.map((id) => {
    const followed = ids.slice(0, POPULAR).filter(() => random() < FOLLOWING);
    const friends = [...followed, ...shuffle(ids.slice(POPULAR), random)].filter((other) => other !== id);
    return { id, name: `Name of ${id}`, status: 0, friends: friends.slice(0, FRIENDS) };
  });
}

export function makeCalls(load: Load, seed: number): Call[] {
  const { calls, updates, toPopular } = LOADS[load];
  const random = seeded(seed);
  return Array.from({ length: calls }, () => {
    const isUpdate = random() < updates;
    const among = isUpdate && random() < toPopular ? POPULAR : USERS;
    return { id: idOf(Math.floor(random() * among)), isUpdate };
  });
}
