import fc from 'fast-check';
import { BehaviorSubject } from 'rxjs';
import { column, fromRows, not, union } from 'rx-sluice';
import { expect, it, vi } from 'vitest';
import { TrackedSet } from '../../src/sets/tracked-set.js';
import { Sweep } from '../../src/summaries/sweep.js';
import { seeded } from '../arbitraries.js';
import { record } from '../observe.js';

/* Only a table of more than 32,768 rows drops the delta of a large step, and that is too many for the full oracle. */

const SIZE = 40_003;
const schema = { id: column.number({ key: true }), x: column.number(), y: column.number() };
const made = (id: number) => ({ id, x: (id * 7919) % 1000, y: ((id * 104_729) % 9973) / 10 });
const range = fc.option(fc.tuple(fc.nat(1000), fc.nat(1000)), { freq: 8 });
const steps = fc.array(
  fc.oneof(
    { weight: 6, arbitrary: fc.record({ move: fc.constantFrom('x', 'x', 'x', 'y'), range }) },
    { weight: 1, arbitrary: fc.record({ remove: fc.nat(999) }) },
    { weight: 1, arbitrary: fc.record({ shift: fc.nat(999) }) },
  ),
  { minLength: 25, maxLength: 25 },
);

it('large steps give the right counts, bins, windows and diffs', () => {
  const replaced = vi.spyOn(TrackedSet.prototype as any, 'wouldBeReplaced');
  const swept = vi.spyOn(Sweep.prototype, 'counts');
  const property = fc.property(steps, (script) => {
    let rows = Array.from({ length: SIZE }, (_, id) => made(id));
    const table = fromRows(schema, rows);
    const inputs = {
      x: new BehaviorSubject<number[] | null>([0, 300]),
      y: new BehaviorSubject<number[] | null>([100, 800]),
    };
    const [byX, byY] = [table.range('x', inputs.x), table.range('y', inputs.y)];
    const both = byX.range('y', inputs.y);
    const outside = record(not(union(byX, byY, table.where({ id: 0 }))).count$());
    const bins = record(both.histogram$('y', { edges: [0, 250, 500, 1000] }));
    const sum = record(both.sum$('x'));
    const top = record(both.orderBy('y', 'desc').limit(5).rows$());
    const drawn = new Set<number>();
    both.changes$().subscribe(({ added, removed }) => {
      for (const id of removed.keys()) if (!drawn.delete(id)) drawn.add(-1);
      for (const id of added.keys()) drawn.add(drawn.has(id) ? -1 : id);
    });

    for (const step of script) {
      if ('move' in step) inputs[step.move].next(step.range);
      else if ('remove' in step) {
        table.deleteMany({ x: step.remove });
        rows = rows.filter(({ x }) => x !== step.remove);
      } else {
        table.updateMany({ x: step.shift }, { y: step.shift / 2 });
        for (const row of rows) if (row.x === step.shift) row.y = step.shift / 2;
      }
      const passes = (row: (typeof rows)[0], name: 'x' | 'y') => {
        const ends = inputs[name].value;
        return ends && row[name] >= Math.min(...ends) && row[name] <= Math.max(...ends);
      };
      const shown = rows.filter((row) => passes(row, 'x') !== false && passes(row, 'y') !== false);
      const within = (from: number, to: number) => shown.filter(({ y }) => y >= from && y < to).length;
      expect(outside.values.at(-1)).toBe(
        rows.filter((row) => !passes(row, 'x') && !passes(row, 'y') && row.id !== 0).length,
      );
      expect(bins.values.at(-1)!.map(({ count }) => count)).toEqual([
        within(0, 250),
        within(250, 500),
        within(500, 1000),
      ]);
      expect(sum.values.at(-1)).toBe(shown.reduce((total, { x }) => total + x, 0));
      expect([drawn.size, shown.every(({ id }) => drawn.has(id))]).toEqual([shown.length, true]);
      expect(top.values.at(-1)).toEqual(shown.sort((a, b) => b.y - a.y).slice(0, 5));
    }
    table.dispose();
  });
  fc.assert(property, { ...seeded(4), endOnFailure: true });
  expect(replaced).toHaveReturnedWith(true);
  expect(swept).toHaveReturnedWith(undefined);
});
