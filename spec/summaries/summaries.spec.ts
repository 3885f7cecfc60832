import fc from 'fast-check';
import { BehaviorSubject } from 'rxjs';
import { type Bins, column, fromRows } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { seeded } from '../arbitraries.js';
import { numbers, record } from '../observe.js';
import { exactSum } from '../oracle/summaries.js';

const tableOf = (values: (number | null)[]) => numbers(Object.fromEntries(values.entries()));
const bars = (bins: { x0: unknown; x1: unknown; count: number }[]) =>
  bins.map(({ x0, x1, count }) => [x0, x1, count]);

describe('aggregates', () => {
  it('over no values are 0 for sum, and otherwise null', () => {
    for (const rows of [tableOf([]), tableOf([null])]) {
      expect([rows.sum('n'), rows.avg('n'), rows.min('n'), rows.max('n')]).toEqual([0, null, null, null]);
    }
  });

  it('sum exactly, over any magnitudes and after any history', () => {
    const value = fc
      .tuple(fc.integer(), fc.integer({ min: -30, max: 290 }))
      .map(([digits, power]) => digits * 10 ** power);
    const property = fc.property(
      fc.array(fc.oneof(value, fc.constantFrom(0.1, 1, Infinity, -Infinity)), { maxLength: 30 }),
      (values) => {
        const rows = tableOf(values);
        const sums = record(rows.sum$('n'));
        for (let gone = 0; gone <= values.length; gone++) {
          expect(sums.values.at(-1)).toBe(exactSum(values.slice(gone)));
          rows.deleteBy('id', String(gone));
        }
      },
    );
    fc.assert(property, seeded(150));
  });

  it('hold at both ends of the doubles', () => {
    const { MAX_VALUE: most, MIN_VALUE: least } = Number;
    expect(tableOf([most, most, -most]).sum('n')).toBe(most);
    expect(tableOf([most, least, -most, least]).sum('n')).toBe(2 * least);
    expect(tableOf([most, most]).sum('n')).toBe(Infinity);
    expect(tableOf([most, most]).avg('n')).toBe(most);
  });
});

describe('a histogram', () => {
  it('keeps empty bins, stays put while filtering, and follows the table’s finite extent', () => {
    const rows = tableOf([1, 25, null, Infinity]);
    const bins = record(rows.range('n', { lt: 10 }).histogram$('n', { step: 10 }));
    rows.insert({ id: 'far', n: 30 });
    rows.deleteMany({ n: { gt: 20 } });
    expect(bins.values.map(bars)).toEqual([
      [
        [0, 10, 1],
        [10, 20, 0],
        [20, 30, 0],
      ],
      [
        [0, 10, 1],
        [10, 20, 0],
        [20, 30, 0],
        [30, 40, 0],
      ],
      [[0, 10, 1]],
    ]);
  });

  it('closes its last bin with a domain or edges, and zooms', () => {
    const zoom = new BehaviorSubject<Bins>({ step: 5, domain: [0, 10] });
    const bins = record(tableOf([-1, 0, 5, 10, 11]).histogram$('n', zoom));
    zoom.next({ edges: [5, 6, 11] });
    zoom.next({ edges: [-Infinity, 0, Infinity] });
    expect(bins.values.map(bars)).toEqual([
      [
        [0, 5, 1],
        [5, 10, 2],
      ],
      [
        [5, 6, 1],
        [6, 11, 2],
      ],
      [
        [-Infinity, 0, 1],
        [0, Infinity, 4],
      ],
    ]);
  });

  it('has round edges', () => {
    expect(
      tableOf([0.1, 0.3])
        .histogram('n', { step: 0.1 })
        .map(({ x1 }) => x1),
    ).toEqual([0.2, 0.3, 0.4]);
    expect(
      tableOf([3, 97])
        .histogram('n', { count: 5 })
        .map(({ x0 }) => x0),
    ).toEqual([0, 20, 40, 60, 80]);
  });

  it('puts each value between the edges of its bin', () => {
    const stepped = fc
      .tuple(fc.constantFrom(0.1, 0.07, 1 / 3, 1e-7, 2.5, 1e21), fc.array(fc.integer({ min: -60, max: 60 })))
      .map(([step, multiples]) => ({ bins: { step }, values: multiples.map((n) => n * step) }));
    const counted = fc.record({
      bins: fc.record({ count: fc.integer({ min: 1, max: 30 }) }),
      values: fc.array(fc.double({ noNaN: true, min: -1e307, max: 1e307 })),
    });
    const property = fc.property(fc.oneof(stepped, counted), ({ bins, values }) => {
      const drawn = tableOf(values).histogram('n', bins);
      for (const { x0, x1, count } of drawn)
        expect(count).toBe(values.filter((value) => value >= x0 && value < x1).length);
      expect(drawn.reduce((total, { count }) => total + count, 0)).toBe(values.length);
    });
    fc.assert(property, seeded(400));
  });

  it('of dates covers any span with about the count asked for', () => {
    const spans = fc.tuple(
      fc.integer({ min: -4e12, max: 4e12 }),
      fc.integer({ min: 0, max: 48 }),
      fc.integer({ min: 1, max: 40 }),
    );
    const property = fc.property(spans, ([start, power, count]) => {
      const bins = fromRows({ at: column.date() }, [{ at: start }, { at: start + 2 ** power }]).histogram(
        'at',
        { count },
      );
      expect(bins.reduce((total, bin) => total + bin.count, 0)).toBe(2);
      expect(bins[0].x0.getTime() <= start && bins.at(-1)!.x1.getTime() > start + 2 ** power).toBe(true);
      expect(bins.length).toBeLessThanOrEqual(3 * count + 1);
    });
    fc.assert(property, seeded(200));
  });

  it('with too many bins fails alone, naming the outlier', () => {
    const rows = tableOf([1, 2]);
    const [bins, counts] = [record(rows.histogram$('n', { step: 1 })), record(rows.count$())];
    rows.insert({ id: 'typo', n: 1e12 });
    expect(bins.error).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringContaining('1000000000000'),
    });
    expect(counts.values).toEqual([2, 3]);
  });
});

describe('a facet', () => {
  const trees = () =>
    fromRows(
      { kind: column.category({ nullable: true }), height: column.number() },
      ['oak', null, 'elm', 'ash', 'oak'].map((kind, height) => ({ kind, height })),
    );
  const listed = (buckets: { value: unknown; count: number }[]) =>
    buckets.map(({ value, count }) => `${String(value)} ${count}`).join();

  it('lists the largest first, then by value with null last', () => {
    expect(listed(trees().facet('kind'))).toBe('oak 2,ash 1,elm 1,null 1');
    expect(listed(trees().where({ height: 2 }).facet('kind', { zeros: true, limit: 3 }))).toBe(
      'elm 1,ash 0,oak 0',
    );
  });

  it('keeps ticked values listed', () => {
    const keep = new BehaviorSubject<string[] | null>(null);
    const buckets = record(trees().facet$('kind', { limit: 1, keep }));
    keep.next(['yew', 'elm']);
    expect(buckets.values.map(listed)).toEqual(['oak 2', 'oak 2,elm 1,yew 0']);
  });

  it('is not misled by a subscriber that changes what it was given', () => {
    const rows = trees();
    const seen: string[] = [];
    rows.facet$('kind').subscribe((buckets) => {
      seen.push(listed(buckets));
      buckets.reverse();
    });
    rows.updateMany({ height: 0 }, { height: 9 });
    expect(seen).toHaveLength(1);
  });
});

describe('a live histogram', () => {
  it('takes a row out of its own bin when that bin goes with it', () => {
    const rows = tableOf(Array.from({ length: 400 }, (_, i) => (i === 399 ? 35 : i % 20)));
    const bins = record(rows.where({ id: ['19', '399'] }).histogram$('n', { step: 10 }));
    rows.deleteBy('id', '399');
    expect(bars(bins.values.at(-1)!)).toEqual([
      [0, 10, 0],
      [10, 20, 1],
    ]);
  });

  it('has the right edges after a subscriber has changed a date', () => {
    const rows = fromRows({ at: column.date() }, [{ at: 0 }]);
    const bins = record(rows.histogram$('at', { interval: 'day' }));
    bins.values[0][0].x0.setTime(5);
    rows.insert({ at: 1 });
    expect(bars(bins.values[1])).toEqual([[new Date(0), new Date(86_400_000), 2]]);
  });
});
