import { Level } from 'level';
import { openStore } from 'rx-sluice/store';
import { expect, it } from 'vitest';
import fixture from './fixtures/level-1.json' with { type: 'json' };
import { temporaryFolder } from './folders.js';
import { expectFixtureOpens } from './format.js';
import { social } from './support.js';

async function folderWith(pairs: string[][]) {
  const db = new Level(temporaryFolder());
  await db.batch(pairs.map(([key, value]) => ({ type: 'put', key, value })));
  await db.close();
  return db.location;
}

it('opens a folder of format 1', async () => expectFixtureOpens({ path: await folderWith(fixture) }));

it('refuses a later format, and leaves it as it is', async () => {
  const later = fixture.map(([key, value]) => [key, value.replace('"format":1', '"format":2')]);
  const path = await folderWith(later);
  await expect(openStore(social(), { path })).rejects.toMatchObject({ code: 'UNSUPPORTED_VERSION' });
  const db = new Level(path);
  expect(await db.iterator().all()).toEqual(later);
  await db.close();
});
