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

it('keeps values unique and found while a load is hashed bit by bit', () => {
  const SIZE = 12_000;
  const codeAt = (n: number) => (n * 7919) % 12_007;
  const some = fc.nat(11).map((n) => n * 1000 + 7);
  const write = fc.record({
    op: fc.constantFrom('insert', 'recode', 'touch', 'delete'),
    id: some,
    code: some.map(codeAt),
  });
  const step = fc.record({ writes: fc.array(write, { maxLength: 4 }), isUndone: fc.boolean() });
  const schema = {
    id: column.number({ key: true }),
    code: column.number({ unique: true }),
    touches: column.number(),
  };
  const loaded = Array.from({ length: SIZE }, (_, id) => ({ id, code: codeAt(id), touches: 0 }));

  const property = fc.property(fc.array(step, { minLength: 10, maxLength: 25 }), (steps) => {
    const table = fromRows(schema, loaded);
    let rows = loaded;
    let nextId = SIZE;
    const apply = ({ op, id, code }: { op: string; id: number; code: number }) => {
      const holder = rows.find((row) => row.code === code);
      const target = op === 'insert' ? { id: nextId++, code, touches: 0 } : rows.find((row) => row.id === id);
      if (!target) return;
      const patch = op === 'recode' ? { code } : { touches: target.touches + 1 };
      const run = () => {
        if (op === 'insert') table.insert(target);
        else if (op === 'delete') table.deleteBy('id', id);
        else table.updateBy('id', id, patch);
      };
      if (holder && holder !== target && (op === 'insert' || op === 'recode'))
        return expectRefusal(run, 'DUPLICATE_KEY');
      run();
      rows = rows.filter((row) => row !== target);
      if (op !== 'delete') rows.push(op === 'insert' ? target : { ...target, ...patch });
      expect(table.findBy('code', code)).toEqual(rows.find((row) => row.code === code));
    };
    for (const { writes, isUndone } of steps) {
      const before = rows;
      if (!isUndone) writes.forEach(apply);
      else {
        const undone = () => transaction(() => [writes.forEach(apply), table.insertMany([loaded[0]])]);
        expectRefusal(undone, 'DUPLICATE_KEY');
        rows = before;
      }
    }
    expect(rows.filter(({ id, code }) => table.findBy('code', code)?.id !== id)).toEqual([]);
  });
  fc.assert(property, seeded(60));
});
