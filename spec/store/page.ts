import { column } from 'rx-sluice';
import { openStore } from 'rx-sluice/store';
import { conformance } from './conformance.js';
import { eventually, repeat, runCase, same, social } from './support.js';

export function conform(name: string) {
  return runCase(conformance[name], {
    open: (schemas, options) => openStore(schemas, { ...options, path: name }),
    isShared: true,
  });
}

/** Counts to `last` in this tab's field of a record, and waits to see the other tab's field get there too. */
export async function countBeside(mine: string, theirs: string, last: number) {
  const db = await openStore(social('embed'), { path: 'tabs' });
  const table = await db.users.live({
    id: column.string({ key: true }),
    [theirs]: column.number({ nullable: true }),
  });
  await db.users.put({ id: mine, friends: ['shared'] });
  await repeat(last + 1, async (n) => {
    await db.users.update('shared', { [mine]: n });
    same((await db.users.get(mine))!.friends[0][mine], n);
  });
  await eventually(() => table.get('shared')![theirs], last);
  const shared = await db.users.get('shared');
  await db.close();
  return shared;
}

export async function putShared() {
  const db = await openStore(social('embed'), { path: 'tabs' });
  await db.users.put({ id: 'shared' });
  await db.close();
}
