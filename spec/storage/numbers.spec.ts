import fc from 'fast-check';
import { column, fromRows, table } from 'rx-sluice';
import { expect, it } from 'vitest';
import { seeded } from '../arbitraries.js';
import { compareValues } from '../oracle/predicates.js';

/** The ends of each width of array, and the marks that they use for missing. */
const BOUNDARIES = [0, 255, 2 ** 15, 2 ** 16, 2 ** 31, 2 ** 32, 2 ** 53].flatMap((end) => [
  end - 1,
  end,
  end + 1,
  -end,
  -end - 1,
  1 - end,
]);
const awkward = fc.oneof(fc.constantFrom(...BOUNDARIES), fc.double({ noNaN: true }), fc.constant(null));
const UNITS = [86_400_000, 60_000, 1000, 1];

it('numbers read back exactly and compare rightly, as their array widens', () => {
  const property = fc.property(
    fc.array(fc.array(awkward, { maxLength: 3 })),
    fc.constantFrom(...BOUNDARIES),
    (batches, bound) => {
      const rows = table({ n: column.number({ nullable: true }) });
      const held: (number | null)[] = [];
      for (const batch of batches) {
        if (batch.length === 1) rows.insert({ n: batch[0] });
        else rows.insertMany(batch.map((n) => ({ n })));
        held.push(...batch);
        expect(rows.toArray().map(({ n }) => n)).toEqual(held);
        expect(
          [{ eq: bound }, { gt: bound }, { lte: bound }, { missing: true }].map((n) =>
            rows.countWhere({ n }),
          ),
        ).toEqual(
          [
            (n: any) => n === bound,
            (n: any) => n !== null && n > bound,
            (n: any) => n !== null && n <= bound,
            (n: any) => n === null,
          ].map((test) => held.filter(test).length),
        );
      }
    },
  );
  fc.assert(property, seeded(200));
});

it('dates read back exactly and compare rightly, as their unit gets finer', () => {
  const instant = fc
    .tuple(fc.constantFrom(...UNITS), fc.constantFrom(-1, 1, 254, 255, 20_000, 40_000))
    .map(([unit, count]) => unit * count);
  const property = fc.property(fc.array(instant, { maxLength: 4 }), instant, (instants, bound) => {
    const rows = table({ at: column.date() });
    for (const at of instants) rows.insert({ at });
    expect(rows.toArray().map(({ at }) => at.getTime())).toEqual(instants);
    expect(rows.countWhere({ at: bound })).toBe(instants.filter((at) => at === bound).length);
    expect(rows.countWhere({ at: { lt: bound } })).toBe(instants.filter((at) => at < bound).length);
  });
  fc.assert(property, seeded(400));
});

it('many numbers sort stably, with missing values last either way', () => {
  const property = fc.property(
    fc.array(awkward, { minLength: 1, maxLength: 6 }),
    fc.constantFrom(300, 2500),
    (values, length) => {
      const given = Array.from({ length }, (_, id) => ({ id, n: values[((id * id) % 101) % values.length] }));
      const rows = fromRows({ id: column.number(), n: column.number({ nullable: true }) }, given);
      for (const sign of [1, -1]) {
        const expected = [...given].sort((a, b) => compareValues(a.n && sign * a.n, b.n && sign * b.n));
        const actual = rows.orderBy('n', sign > 0 ? 'asc' : 'desc').toArray();
        expect(actual.map(({ id }) => id).join()).toBe(expected.map(({ id }) => id).join());
      }
    },
  );
  fc.assert(property, seeded(80));
});

it('a category keeps its values apart past 255 and 32,767 of them', () => {
  const rows = table({ name: column.category({ nullable: true }) });
  rows.insert({ name: null });
  for (const [from, to] of [
    [0, 254],
    [254, 256],
    [256, 33_000],
  ]) {
    rows.insertMany(Array.from({ length: to - from }, (_, i) => ({ name: `v${from + i}` })));
    expect(rows.category('name', [`v${to - 1}`, `v${from}`, null]).toArray()).toEqual(
      [null, `v${from}`, `v${to - 1}`].map((name) => ({ name })),
    );
  }
});
