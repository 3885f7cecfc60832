import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { openStore } from 'rx-sluice/store';
import { describe, expect, it } from 'vitest';
import { program, sluice } from './command.js';
import { temporaryFolder } from './folders.js';
import { addStar, type Social, social } from './support.js';

async function using<T>(path: string, work: (db: Social) => Promise<T>) {
  const db = await openStore(social(), { path });
  return work(db).finally(() => db.close());
}

async function storeWith(fans: number) {
  const path = temporaryFolder();
  await using(path, (db) => addStar(db, fans));
  return path;
}

const layoutsIn = (path: string) =>
  using(path, (db) => Promise.all(['star', 0, 1].map((id) => db.users.layoutOf(id))));

describe('sluice relayout', () => {
  it('converts one record, or a collection, but nothing in a dry run', async () => {
    const path = await storeWith(2);
    const relayout = (...args: string[]) =>
      sluice('relayout', 'users', '--path', path, '--to', 'reference', ...args);
    expect(await relayout('--dry-run')).toEqual({
      code: 0,
      stdout: 'Would convert 3 of 3 in users.\n',
      stderr: '3/3\n',
    });
    expect((await relayout('1')).stderr).toContain('add --number');
    expect((await relayout('1', '--number')).stdout).toBe('Converted 1 of 1 in users.\n');
    expect(await layoutsIn(path)).toEqual(['embed', 'embed', 'reference']);
    expect((await relayout()).stdout).toBe('Converted 2 of 3 in users.\n');
    expect(await layoutsIn(path)).toEqual(['reference', 'reference', 'reference']);
  });

  it.each(['SIGINT', 'SIGKILL'] as const)('can be run again after %s', async (signal) => {
    const path = await storeWith(1500);
    const args = ['relayout', 'users', '--path', path, '--to', 'reference'];
    const child = spawn(process.execPath, [program, ...args]);
    child.stderr.once('data', () => child.kill(signal));
    await once(child, 'close');

    expect(await sluice(...args)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('of 1501 in users'),
    });
    await using(path, async (db) => {
      expect((await db.users.relayoutAll({ layout: 'reference', dryRun: true })).converted).toBe(0);
      expect(await db.users.get(7)).toEqual({ id: 7, friends: [{ id: 'star', n: 0 }] });
    });
  });

  it('says what is wrong with a command, and creates nothing', async () => {
    const [path, empty] = [await storeWith(0), temporaryFolder()];
    const mistakes = [
      [['users'], 'Give either --path or --url'],
      [['users', '--path', empty], 'There is no store in'],
      [['people', '--path', path], 'It has: users, teams'],
      [['users', '--path', path, '--to', 'flat'], 'A layout is'],
    ] as const;
    for (const [args, message] of mistakes) {
      expect(await sluice('relayout', ...args)).toEqual({
        code: 1,
        stdout: '',
        stderr: expect.stringContaining(message),
      });
    }
    expect(readdirSync(empty)).toEqual([]);
  });
});
