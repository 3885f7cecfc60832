import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cutCountFor, SortedIndex } from '../../src/indexes/sorted-index.js';
import { LIMITS } from '../../src/schema/limits.js';
import { NumberVector } from '../../src/storage/number-vector.js';
import { seeded } from '../arbitraries.js';

const ROWS = 256;

it('finds the ends of any value, and cuts at every value where there are few', () => {
  const columns = fc
    .tuple(fc.constantFrom(0, 3, 30, 500), fc.constantFrom(1, 0.3, 1000))
    .chain(([spread, scale]) => {
      const number = fc.nat(spread).map((n) => (n - 2) * scale);
      const cell = fc.oneof({ arbitrary: number, weight: 8 }, fc.constantFrom(NaN, Infinity, -0));
      return fc.array(spread === 0 ? fc.constant(NaN) : cell, { minLength: ROWS, maxLength: ROWS });
    });
  const property = fc.property(columns, (cells) => {
    const vector = new NumberVector([1000]);
    for (const cell of cells) vector.push(cell);
    const index = new SortedIndex(vector, ROWS);
    const countOf = (test: (cell: number) => boolean) => cells.filter(test).length;
    const values = [...new Set(cells.filter((cell) => !Number.isNaN(cell)))];
    const probes = [-Infinity, Infinity, ...values, ...values.map((value) => value + 0.1)];
    const ends = () => probes.map((probe) => [index.startOf(probe), index.endOf(probe)]);
    const expected = probes.map((probe) => [
      countOf((cell) => cell < probe),
      countOf((cell) => cell <= probe),
    ]);

    expect(ends()).toEqual(expected);
    const boundaries = [...new Set([...expected.flat(), ROWS])].sort((a, b) => a - b);
    const cuts = index.cuts();
    const isFew = values.length <= cutCountFor(ROWS);
    expect(cuts).toEqual(boundaries.filter((at) => isFew || at % ROWS === 0 || cuts.includes(at)));
    expect(ends()).toEqual(expected);
  });
  fc.assert(property, seeded(100));
});

it('numbers the buckets of the largest table, dead rows included, in 16 bits', () => {
  expect(cutCountFor(2 * LIMITS.rows) + 2).toBeLessThan(2 ** 15);
});
