import fc from 'fast-check';
import { column, fromRows, transaction } from 'rx-sluice';
import { expect, it } from 'vitest';
import { seeded } from '../arbitraries.js';
import { expectRefusal } from '../observe.js';

const KEYS: Record<string, (n: number) => number | string> = {
  'a counter': (n) => n,
  'rising with gaps': (n) => n ** 3,
  'rising from an infinity': (n) => (n === 0 ? -Infinity : n),
  shuffled: (n) => ((n * 7919) % 4001) / 7,
  strings: (n) => `key ${n}`,
};

it.each(Object.entries(KEYS))('finds exactly the live rows when keys are %s', (_, keyAt) => {
  const property = fc.property(
    fc.constantFrom(0, 40, 1500),
    fc.array(fc.tuple(fc.nat(60), fc.boolean()), { size: 'medium' }),
    (size, toggles) => {
      const key: any =
        typeof keyAt(0) === 'string' ? column.string({ key: true }) : column.number({ key: true });
      const present = new Set(Array.from({ length: size }, (__, n) => keyAt(n)));
      const rows: any = fromRows({ key }, [...present].map((value) => ({ key: value })) as never[]);
      for (const [n, isUndone] of toggles) {
        const row = { key: keyAt(n * 30) };
        const flip = () => rows.deleteBy('key', row.key) || rows.insert(row);
        if (isUndone)
          expectRefusal(
            () => transaction(() => [flip(), flip(), flip(), rows.insertMany([row, row])]),
            'DUPLICATE_KEY',
          );
        else {
          flip();
          if (!present.delete(row.key)) present.add(row.key);
        }
      }
      const all = Array.from({ length: 1900 }, (__, n) => keyAt(n));
      expect(
        all.filter((value) => rows.get(value)?.key !== (present.has(value) ? value : undefined)),
      ).toEqual([]);
    },
  );
  fc.assert(property, seeded(15));
});
