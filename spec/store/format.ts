import { openStore, type StoreOptions } from 'rx-sluice/store';
import { expect } from 'vitest';
import { cost, NEVER, social } from './support.js';

const BUSY = { id: 'busy', n: 3 };

/**
 * The fixtures were written by the first version of each format, and must never be regenerated. Each holds
 * embedded, pinned, deleted and not yet written records, and one whose job has not run.
 */
export async function expectFixtureOpens(place: StoreOptions) {
  // Stored usage fades with the clock, so the default policy would give another layout once the fixture is old.
  const policy = ({ size }: { size: number }) =>
    size === JSON.stringify(BUSY).length ? 'reference' : 'embed';
  const db = await openStore(social(), { ...place, policy, jobDelay: NEVER });
  try {
    const friends = [{ id: 'b', name: 'Bob' }, { id: 1, name: 'Zoë\t😀' }, BUSY];
    expect(await db.users.get('a')).toEqual({ id: 'a', friends, team: { code: '{x}', lead: 'a' } });
    expect(await cost(db, () => db.teams.get('{x}'))).toEqual({ read: 1, written: 0 });
    expect((await db.users.relayoutAll({ layout: 'embed', dryRun: true })).found).toBe(4);

    await db.settled();
    const layouts = await Promise.all(['b', 1, 'busy', 'gone'].map((id) => db.users.layoutOf(id)));
    expect(layouts).toEqual(['embed', 'reference', 'reference', undefined]);

    await db.users.update('b', { name: 'Robert' });
    await db.users.put({ id: 'gone', name: 'Back' });
    await db.users.put({ id: 'later', name: 'New' });
    const names = (await db.users.get('a'))!.friends.map(({ name }) => name);
    expect(names).toEqual(['Robert', 'Zoë\t😀', undefined, 'Back', 'New']);
  } finally {
    await db.close();
  }
}
