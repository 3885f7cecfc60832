import fc from 'fast-check';
import type { StoreBackend } from 'rx-sluice/store';
import { expect } from 'vitest';
import { blankState } from '../../src/store/head.js';
import { hostFor } from '../../src/store/open-store.js';
import { seeded } from '../arbitraries.js';

// Enough names to pass the sizes at which a back end changes how it keeps them. Some begin or end with others.
const NAMES = Array.from({ length: 60 }, (_, i) => `${i % 12}\tusers:${i}`);
const target = fc.nat(20).map((i) => `users:${i}`);
const slot = fc.record(
  { token: fc.nat(), version: fc.maxSafeNat(), data: fc.constantFrom('', '{"a":"\\t\\\\ é😀"}') },
  { noNullPrototype: true },
);
const change = fc.record({
  slots: fc.array(fc.tuple(target, fc.option(slot, { nil: undefined, freq: 3 })), { maxLength: 8 }),
  referrers: fc.array(fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom(true, true, true, false)), {
    maxLength: 30,
    size: 'max',
  }),
  isStale: fc.nat(5).map((n) => n === 0),
});

/** Compares an entry's slots and referrers with a `Map` and a `Set`, after each of many swaps. */
export async function expectSwapsKept(backend: StoreBackend) {
  const storage = await backend.open(hostFor());
  let keys = 0;
  const property = fc.asyncProperty(fc.array(change, { maxLength: 12, size: 'max' }), async (changes) => {
    const key = `users:${keys++}`;
    const [slots, members] = [new Map(), new Set<string>()];
    const base = { state: blankState(0), data: '{}' };
    const first = await storage.swap(key, { ...base, expected: undefined });
    let stamp = await storage.swap(key, { ...base, expected: first });

    for (const { isStale, referrers, ...rest } of changes) {
      const swap = { ...base, expected: isStale ? first : stamp, slots: new Map(rest.slots), referrers };
      const outcome = await storage.swap(key, swap);
      expect(outcome === undefined).toBe(isStale);
      if (!isStale) {
        stamp = outcome;
        swap.slots.forEach((each, name) => (each ? slots.set(name, each) : slots.delete(name)));
        for (const [member, isPresent] of referrers) members[isPresent ? 'add' : 'delete'](member);
      }
      const entry = (await storage.entry(key))!;
      expect([entry.stamp, entry.state.links]).toEqual([stamp, members.size]);
      expect(new Map(Array.from(entry.slots.keys(), (name) => [name, entry.slots.get(name)]))).toEqual(slots);
      for (const [name] of rest.slots) expect(entry.slots.get(name)).toEqual(slots.get(name));
      expect((await storage.referrers(key)).sort()).toEqual([...members].sort());
    }
  });
  await fc.assert(property, seeded(60)).finally(() => storage.close());
}
