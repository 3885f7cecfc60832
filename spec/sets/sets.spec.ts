import fc from 'fast-check';
import { expect, it } from 'vitest';
import { firstSorted, mergeSorted, withoutSorted } from '../../src/sets/arrays.js';
import { slotsOf } from '../../src/sets/bits.js';
import { orderOfDoubles } from '../../src/sets/double-sort.js';
import { TrackedSet } from '../../src/sets/tracked-set.js';
import { seeded } from '../arbitraries.js';

const ascending = (a: number, b: number) => a - b;
const sorted = (slots: Iterable<number>) => Int32Array.from(slots).sort();
const slots = fc.uniqueArray(fc.nat(3999), { size: 'large', maxLength: 900 });

it('sorted lists merge, part and give their first few', () => {
  const property = fc.property(slots, fc.integer({ min: 1, max: 200 }), (all, every) => {
    const [few, many] = [true, false].map((isFew) =>
      sorted(all.filter((slot) => (slot % every === 0) === isFew)),
    );
    expect(mergeSorted(many, few, ascending)).toEqual(sorted(all));
    expect(withoutSorted(sorted(all), few, ascending)).toEqual(many);
    expect(firstSorted(Int32Array.from(all), every, ascending, sorted)).toEqual(sorted(all).slice(0, every));
  });
  fc.assert(property, seeded(60));
});

it('a tracked set knows its size and what its last change added and removed', () => {
  const property = fc.property(fc.array(slots, { maxLength: 4 }), (changes) => {
    const [set, members] = [new TrackedSet(), new Set<number>()];
    const changed = (sign: 1 | -1) => {
      const visited: number[] = [];
      set.eachChanged(sign, (chunk) => visited.push(...chunk));
      return Int32Array.from(visited);
    };
    for (const toggled of changes) {
      set.begin(125);
      set.toggleSlots([Int32Array.from(toggled)]);
      for (const slot of toggled) if (!members.delete(slot)) members.add(slot);
      expect([slotsOf(set.bits, 0, 125), set.size]).toEqual([sorted(members), members.size]);
      expect([1 as const, -1 as const].map(changed)).toEqual(
        [true, false].map((isIn) => sorted(toggled.filter((slot) => members.has(slot) === isIn))),
      );
    }
  });
  fc.assert(property, seeded(30));
});

it('doubles of any spread sort stably, with NaN last', () => {
  const scales = fc.constantFrom(1, 1e-320, 1e308, 1e-3);
  const shapes = fc.constantFrom(
    (x: number) => x,
    (x: number) => Math.round(x * 5),
    (x: number) => Math.sign(x) * 2 ** (-1000 * Math.abs(x)),
  );
  const oddities = fc.subarray([NaN, Infinity, -Infinity, 0, -0, Number.MAX_VALUE, -Number.MAX_VALUE]);
  const property = fc.property(slots, scales, shapes, oddities, (seeds, scale, shape, odd) => {
    const values = Float64Array.from([
      ...odd,
      ...seeds.map((seed) => shape(seed / 2000 - 1) * scale),
      ...odd,
    ]);
    const isMissing = (at: number) => Number(Number.isNaN(values[at]));
    const expected = [...values.keys()].sort(
      (a, b) => isMissing(a) - isMissing(b) || values[a] - values[b] || 0,
    );
    expect([...orderOfDoubles(values, values.length)]).toEqual(expected);
  });
  fc.assert(property, seeded(150));
});
