import { costPolicy, memory, openStore, type StoreOptions, type Usage } from 'rx-sluice/store';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addStar, cost, NEVER, repeat, seenBy, social } from './support.js';

const EVEN: Usage = {
  layout: 'embed',
  links: 10,
  reads: 400,
  updates: 10,
  size: 50,
  copyCost: 4,
  stay: Infinity,
};

async function starWith(fans: number, options?: StoreOptions) {
  const db = await openStore(social(), { jobDelay: NEVER, ...options });
  await addStar(db, fans);
  return db;
}

describe('costPolicy', () => {
  it.each<[string, Partial<Usage>, string]>([
    ['keeps embedding at equal costs', {}, 'embed'],
    ['keeps referencing at equal costs', { layout: 'reference' }, 'reference'],
    ['references when updates cost over twice the reads', { updates: 21 }, 'reference'],
    ['embeds when reads cost over twice the updates', { layout: 'reference', reads: 900 }, 'embed'],
    ['weighs the back end', { copyCost: 12 }, 'reference'],
    ['waits out the minimum stay', { updates: 1000, stay: 1 }, 'embed'],
    ['never copies a long record', { size: 20_000, updates: 0 }, 'reference'],
  ])('%s', (_, usage, layout) => expect(costPolicy()({ ...EVEN, ...usage })).toBe(layout));
});

describe('under auto', () => {
  it.each([5, 10, 15, 20, 30, 40, 45, 80])(
    'a record with %i reads to an update does not flap',
    async (reads) => {
      const db = await starWith(5);
      await repeat(60, async (n) => {
        await db.users.update('star', { n });
        await db.settled();
        await repeat(reads, () => db.users.get(n % 5));
        await db.settled();
      });
      // It may leave on its first update, which no read precedes, and come back once.
      expect(db.stats().relayouts).toBeLessThanOrEqual(2);
      if (reads < 10 || reads > 40)
        expect(await db.users.layoutOf('star')).toBe(reads < 10 ? 'reference' : 'embed');
    },
  );

  it('reads of a referenced record seldom write, and its updates cost what they do under reference', async () => {
    const db = await starWith(5, { policy: () => 'reference' });
    expect((await cost(db, () => repeat(3000, () => db.users.get(0)))).written).toBe(2);
    expect(await cost(db, () => repeat(100, (n) => db.users.update('star', { n })))).toEqual({
      read: 100,
      written: 100,
    });
  });

  it('a process that only reads keeps a record embedded against one that only writes', async () => {
    const backend = memory();
    const writer = await starWith(5, { backend });
    const reader = await openStore(social(), { backend, jobDelay: NEVER });
    await repeat(40, async (n) => {
      await repeat(100, () => reader.users.get(0));
      await reader.settled();
      await writer.users.update('star', { n });
      if (n > 0) await writer.settled();
    });
    expect([
      await reader.users.layoutOf('star'),
      reader.stats().relayouts + writer.stats().relayouts,
    ]).toEqual(['embed', 0]);
  });

  it('counts halve with time', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const seen: Usage[] = [];
    const db = await starWith(3, { halfLife: 1000, policy: (usage) => (seen.push(usage), 'embed') });
    await db.users.update('star', { n: 1 });
    const { updates, links } = seen.at(-1)!;
    vi.advanceTimersByTime(2000);
    await db.users.relayout('star', 'auto');
    expect([links, updates, seen.at(-1)!.updates]).toEqual([
      3,
      expect.closeTo(1, 1),
      expect.closeTo(updates / 4, 6),
    ]);
  });

  it('a broken policy is reported, and breaks no write', async () => {
    const errors: string[] = [];
    const db = await starWith(1, {
      policy: () => 'flat' as never,
      onError: ({ message }) => errors.push(message),
    });
    await db.users.update('star', { n: 1 });
    expect([await seenBy(db, 0), errors[0]]).toEqual([1, expect.stringContaining('not "flat"')]);
  });
});
