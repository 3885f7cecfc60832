import fc from 'fast-check';
import { expect, it } from 'vitest';
import { firstSorted, mergeSorted, withoutSorted } from '../../src/sets/arrays.js';
import { slotsOf } from '../../src/sets/bits.js';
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
