import { BehaviorSubject } from 'rxjs';
import { column, fromRows, not, table, union } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { brief, expectRefusal, ids, numbers, record } from '../observe.js';

/* Kinds of fault that users have met in similar tools. */

const id = column.string({ key: true });
const lettered = <T>(name: string, values: T[]): any[] =>
  values.map((value, i) => ({ id: 'abcdef'[i], [name]: value }));

describe('values', () => {
  it('missing is not zero', () => {
    const flats = fromRows({ id, floor: column.number({ nullable: true }), rent: column.number() }, [
      { id: 'a', floor: 0, rent: 40 },
      { id: 'b', floor: null, rent: 7 },
      { id: 'c', floor: 2, rent: 5 },
    ]);
    expect(flats.groupBy(['floor'], { rent: { sum: 'rent' } })).toEqual([
      { floor: 0, rent: 40 },
      { floor: 2, rent: 5 },
      { floor: null, rent: 7 },
    ]);
    expect(ids(flats.range('floor', [0, 1]))).toBe('a');
  });

  it('a wrong type refuses its whole batch', () => {
    const rows = numbers({ a: 4, b: 9 });
    const added = [
      { id: 'c', n: 6 },
      { id: 'd', n: 'tbd' as never },
    ];
    expectRefusal(() => rows.insertMany(added), 'INVALID_VALUE', 'Row 1', '"n"', '"tbd"');
    expect(ids(rows)).toBe('ab');
  });

  it('facet values keep their type', () => {
    const rows = fromRows({ id, kind: column.category() }, lettered('kind', [true, 2, '2']));
    expect(rows.facet('kind')).toEqual([true, 2, '2'].map((value) => ({ value, count: 1 })));
    expect([true, 2, '2'].map((value) => ids(rows.category('kind', value)))).toEqual(['a', 'b', 'c']);
  });

  it('the missing bucket is not the word "null"', () => {
    const rows = fromRows(
      { id, area: column.category({ nullable: true }) },
      lettered('area', ['north', null, null, 'null']),
    );
    expect(ids(rows.category('area', [null]))).toBe('bc');
    expect(ids(rows.category('area', 'null'))).toBe('d');
  });

  it('a range includes the ends that it says, and 0 is a bound', () => {
    const rows = numbers({ a: 10, b: 15, c: 20 });
    const ranges = [[10, 20], { gte: 10, lt: 20 }, [20, 20], { lte: 0 }, [0, 10], [20, 15]];
    expect(ranges.map((range) => ids(rows.range('n', range)))).toEqual(['abc', 'ab', 'c', '', 'a', 'bc']);
  });

  it('sums do not drift', () => {
    const range = new BehaviorSubject([0, 1]);
    const tenths = record(numbers({ a: 0.1, b: 0.2, c: 0.3 }).range('n', range).sum$('n'));
    for (const low of [0.15, 0.25, 0.35]) range.next([low, 1]);
    expect(tenths.values).toEqual([0.6, 0.5, 0.3, 0]);

    const rows = numbers({ a: 1e16, b: 1 });
    const sums = record(rows.sum$('n'));
    rows.deleteBy('id', 'a');
    expect(sums.values).toEqual([1e16, 1]);
  });

  it('a row counts once per distinct tag', () => {
    const rows = fromRows({ id, wood: column.tags() }, lettered('wood', [[], ['oak'], ['oak', 'oak']]));
    expect(ids(rows.category('wood', 'oak'))).toBe('bc');
    expect(rows.facet('wood')).toEqual([{ value: 'oak', count: 2 }]);
    expect(ids(not(rows.category('wood', 'oak')))).toBe('a');
  });

  it.each(['constructor', '__proto__'])('%s is an ordinary word, category, key and column name', (name) => {
    const own = (value: unknown): any => ({ [name]: value });
    const row = { id: name, text: `a ${name}`, ...own(name) };
    const rows: any = fromRows({ id, text: column.text(), ...own(column.category({ nullable: true })) }, [
      row,
    ]);
    rows.insert({ id: 'b', text: '' });
    expect(Object.entries(rows.get(name))).toEqual(Object.entries(row));
    expect(Object.entries(rows.get('b'))).toContainEqual([name, null]);
    for (const query of [rows.text('text', name), rows.category(name, name), rows.where(own(name))]) {
      expect(ids(query)).toBe(name);
      expect(ids(rows.fromJSON(JSON.stringify(query)))).toBe(name);
    }
    expect(rows.facet(name)[0]).toEqual({ value: name, count: 1 });
    expect(Object.entries(rows.groupBy(name)[0])).toEqual([[name, name]]);
    expect(Object.entries(rows.groupBy('id', own('count'))[0])[1]).toEqual([name, 1]);
    expect(rows.updateBy('id', 'b', own('x'))).toBe(1);
    expect(Object.entries(rows.where({ id: 'b' }).select(name).first())).toEqual([[name, 'x']]);

    expect(rows.get('valueOf')).toBeUndefined();
    expect(ids(union(rows.text('text', 'valueOf'), rows.category(name, 'valueOf')) as any)).toBe('');
    expectRefusal(() => rows.where({ valueOf: 1 }), 'UNKNOWN_COLUMN');
  });

  it('accents are ignored, however they are encoded', () => {
    const rows = fromRows(
      { id, name: column.text() },
      lettered('name', ['cr\u00e8me', 'cre\u0300me', 'crew']),
    );
    expect(['creme', 'CRÈME'].map((word) => ids(rows.text('name', word)))).toEqual(['ab', 'ab']);
  });

  it('words are found inside unspaced scripts', () => {
    const rows = fromRows({ id, name: column.text() }, lettered('name', ['我想喝绿茶', '新款USB风扇']));
    expect(['绿茶', '茶', 'usb', '风扇'].map((word) => ids(rows.text('name', word)))).toEqual([
      'a',
      'a',
      'b',
      'b',
    ]);
  });

  it('days follow a clock change', () => {
    const times = ['03-30T22:30', '03-30T23:30', '03-31T21:30', '03-31T22:30'].map((time) => `2024-${time}Z`);
    const rows = fromRows({ id, at: column.date() }, lettered('at', times));
    expect(
      rows.histogram('at', { interval: 'day', timeZone: 'Europe/Paris' }).map(({ count }) => count),
    ).toEqual([1, 2, 1]);
  });
});

describe('queries', () => {
  it('cross-filtered facets ignore their own selection', () => {
    const rows = ['tea', 'cocoa'].flatMap((drink) => ['hot', 'iced'].map((served) => ({ drink, served })));
    const chosen = fromRows({ drink: column.category(), served: column.category() }, rows)
      .category('drink', 'tea')
      .category('served', 'hot');
    expect(chosen.count()).toBe(1);
    for (const name of ['drink', 'served'] as const) {
      expect(
        chosen
          .without(name)
          .facet(name)
          .map(({ count }) => count),
      ).toEqual([1, 1]);
    }
  });

  it('a union of unlike branches has the rows of both', () => {
    const rows = numbers({ a: 1, b: 5, c: 9 });
    const either = union(
      rows.range('n', [0, 2]),
      rows.filter(({ n }) => n === 9),
    );
    expect([either, ...record(either.rows$()).values].map(ids)).toEqual(['ac', 'ac']);
  });

  it('one input on two paths makes no glitch', () => {
    const least = new BehaviorSubject({ gte: 3 });
    const above = numbers({ a: 1, b: 5, c: 9 }).range('n', least);
    const diffs = record(union(above, not(above)).changes$());
    least.next({ gte: 7 });
    expect(diffs.values.map(brief)).toEqual(['+abc']);
  });

  it('a change of order alone emits', () => {
    const direction = new BehaviorSubject<'asc' | 'desc'>('asc');
    const page = numbers({ a: 1, b: 2, c: 3 }).orderBy('n', direction).limit(10);
    const [rows, diffs] = [record(page.rows$()), record(page.changes$())];
    direction.next('desc');
    expect(rows.values.map(ids)).toEqual(['abc', 'cba']);
    expect(diffs.values.map((diff) => [brief(diff), ids(diff.current)])).toEqual([
      ['+abc', 'abc'],
      ['', 'cba'],
    ]);
  });

  it('teardown leaves no observer and no stale result', () => {
    const rows = numbers({ a: 1 });
    const range = new BehaviorSubject([0, 9]);
    const live = rows.range('n', range).rows$();
    live.subscribe().unsubscribe();
    expect(range.observed).toBe(false);
    rows.insert({ id: 'b', n: 2 });
    expect(record(live).values.map(ids)).toEqual(['ab']);
  });
});

describe('writes', () => {
  it('a deleted key can be used again, once', () => {
    const rows = numbers({ K1: 1, K2: 2 });
    rows.deleteMany({ n: { gt: 0 } });
    rows.insert({ id: 'K1', n: 3 });
    expectRefusal(() => rows.insert({ id: 'K1', n: 4 }), 'DUPLICATE_KEY', '"id"', '"K1"');
    expect([rows.get('K1'), rows.get('K2')]).toEqual([{ id: 'K1', n: 3 }, undefined]);
  });

  it('a removed row is as it was last seen', () => {
    const rows = numbers({ a: 9 });
    const diffs = record(rows.range('n', { gt: 0 }).changes$());
    rows.updateBy('id', 'a', { n: 0 });
    expect(diffs.values[1].removed.toArray()).toEqual([{ id: 'a', n: 9 }]);
  });

  it('windows refill after a delete', () => {
    const rows = numbers({ a: 30, b: 20, c: 10 });
    const windows = [2, 5].map((limit) => record(rows.orderBy('n', 'desc').limit(limit).changes$()));
    rows.deleteBy('id', 'a');
    expect(windows.map(({ values }) => [brief(values[1]), ids(values[1].current)])).toEqual([
      ['+c -a', 'bc'],
      ['-a', 'bc'],
    ]);
  });

  it('300,000 rows go through one insert, one search and one delete', () => {
    const rows = table({ id: column.number({ key: true }), name: column.text() });
    const keys = Array.from({ length: 300_000 }, (_, key) => key);
    const diffs = record(rows.text('name', 'item').changes$());
    rows.insertMany(keys.map((key) => ({ id: key, name: `item ${key % 100}` })));
    expect(rows.text('name', 'ite').toArray()).toHaveLength(keys.length);
    expect(rows.deleteMany({ id: { in: keys } })).toBe(keys.length);
    expect(diffs.values.map(({ added, removed }) => added.size - removed.size)).toEqual([
      0, 300_000, -300_000,
    ]);
  });

  it('a subscriber that writes does not reorder what others see', () => {
    const rows = numbers({});
    const first: string[] = [];
    rows.changes$().subscribe((diff) => {
      first.push(brief(diff));
      if (diff.added.size > 0) rows.deleteBy('id', 'a');
    });
    const second = record(rows.changes$());
    rows.insert({ id: 'a', n: 1 });
    expect([first, second.values.map(brief)]).toEqual([
      ['', '+a', '-a'],
      ['', '+a', '-a'],
    ]);
  });

  it('a cleared selection deletes nothing', () => {
    const rows = numbers({ a: 1, b: 2 });
    const selected = new BehaviorSubject<string | null>('a');
    const selection = rows.where({ id: selected });
    selected.next(null);
    expectRefusal(() => selection.delete(), 'PREDICATE_OFF', '"id"');
    expect(ids(rows)).toBe('ab');
  });
});
