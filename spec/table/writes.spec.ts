import { of } from 'rxjs';
import { column, fromRows, indexRows, table, transaction } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { brief, expectRefusal, ids, numbers, record } from '../observe.js';

describe('a unique column', () => {
  it.each<[string, unknown, unknown]>([
    ['number', 2.5, -0],
    ['date', new Date(5), new Date(0)],
    ['category', '2', 2],
    ['string', 'b', ''],
  ])('of kind %s refuses repeats on insert, in a batch and on update', (kind, first, second) => {
    const rows: any = table({
      id: column.number({ key: true }),
      code: (column as any)[kind]({ unique: true, nullable: true }),
    });
    rows.insertMany([first, null, null].map((code, id) => ({ id, code })));
    expectRefusal(() => rows.insert({ id: 3, code: first }), 'DUPLICATE_KEY', '"code"');
    expectRefusal(
      () => rows.insertMany([3, 4].map((id) => ({ id, code: second }))),
      'DUPLICATE_KEY',
      'row 1',
    );
    expectRefusal(() => rows.updateBy('id', 1, { code: first }), 'DUPLICATE_KEY');
    expectRefusal(() => rows.updateMany({ code: { missing: true } }, { code: second }), 'DUPLICATE_KEY');
    expect([rows.count(), rows.findBy('code', first).id, rows.findBy('code', second)]).toEqual([
      3,
      0,
      undefined,
    ]);

    rows.updateBy('code', first, { code: second });
    expect([rows.findBy('code', first), rows.findBy('code', second).id]).toEqual([undefined, 0]);
  });

  it('can be made later, unless it has repeats, and is undone by a rollback', () => {
    const rows = numbers({ a: 1, b: 1 });
    expectRefusal(() => rows.createUniqueIndex('n'), 'DUPLICATE_KEY');
    const abandoned = () => {
      rows.deleteBy('id', 'b');
      rows.createUniqueIndex('n');
      rows.insert({ id: 'c', n: 1 });
    };
    expectRefusal(() => transaction(abandoned), 'DUPLICATE_KEY');
    expectRefusal(() => rows.findBy('n', 1), 'NOT_UNIQUE');

    rows.updateBy('id', 'b', { n: 2 });
    rows.createUniqueIndex('n');
    for (let n = 3; n < 1000; n++) rows.updateBy('n', n - 1, { n });
    expectRefusal(() => rows.insert({ id: 'c', n: 999 }), 'DUPLICATE_KEY');
  });

  it('lets two rows swap their values in one write', () => {
    const rows = numbers({ a: 1, b: 2 });
    rows.createUniqueIndex('n');
    rows.upsertMany([
      { id: 'a', n: 2 },
      { id: 'b', n: 1 },
    ]);
    expect(rows.findBy('n', 1)!.id).toBe('b');
  });
});

describe('a write', () => {
  it('keeps an updated row in its place, skips undefined and never changes a key', () => {
    const rows = numbers({ a: 1, b: 2 });
    rows.upsert({ id: 'a', n: 3 });
    rows.updateBy('id', 'a', { id: 'a', n: undefined });
    expectRefusal(() => rows.updateBy('id', 'a', { id: 'z' }), 'INVALID_VALUE', 'key');
    expect(rows.toArray()).toEqual([
      { id: 'a', n: 3 },
      { id: 'b', n: 2 },
    ]);
  });

  it('acts on exactly its window', () => {
    const rows = numbers({ a: 1, b: 2, c: 3, d: 4 });
    expect(rows.range('n', { gt: 0 }).orderBy('n', 'desc').limit(2).offset(1).delete()).toBe(2);
    expect(ids(rows)).toBe('ad');
  });

  it('of the whole table shows only what differs, and takes the order given', () => {
    const rows = numbers({ a: 1, b: 2 });
    const [diffs, lists] = [record(rows.changes$()), record(rows.rows$())];
    rows.replaceAll(rows.toArray());
    rows.replaceAll(rows.orderBy('n', 'desc'));
    expect(diffs.values.map((diff) => [brief(diff), ids(diff.current)])).toEqual([
      ['+ab', 'ab'],
      ['', 'ba'],
    ]);
    expect(lists.values[1][0]).toBe(lists.values[0][1]);
  });

  it.each(['insertMany', 'upsertMany', 'replaceAll'] as const)(
    'by %s is undone if a key repeats or its rows throw',
    (op) => {
      const rows = numbers({ a: 1, b: 2 });
      function* failing() {
        yield { id: 'c', n: 3 };
        throw new RangeError('The file ended');
      }
      expect(() => rows[op](failing())).toThrow(RangeError);
      for (const id of ['a', 'c'])
        expectRefusal(
          () =>
            rows[op]([
              { id, n: 1 },
              { id, n: 5 },
            ]),
          'DUPLICATE_KEY',
        );
      expect(rows.toArray()).toEqual([
        { id: 'a', n: 1 },
        { id: 'b', n: 2 },
      ]);
    },
  );

  it('is refused from inside a filter function', () => {
    const rows = numbers({ a: 1 });
    const meddling = rows.filter(() => rows.deleteBy('id', 'a'));
    expectRefusal(() => meddling.count(), 'READ_ONLY');
    expect([record(meddling.count$()).error.code, rows.count()]).toEqual(['READ_ONLY', 1]);
  });
});

describe('iteration', () => {
  const thousands = () =>
    fromRows(
      { id: column.number({ key: true }) },
      Array.from({ length: 3000 }, (_, id) => ({ id })),
    );

  it('is lazy, also after an update', () => {
    const rows = numbers(Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`row ${n}`, n])));
    for (const n of [0, -1]) {
      rows.updateBy('id', 'row 0', { n });
      let asked = 0;
      const [first] = rows.filter(() => ++asked);
      expect(first.n).toBe(n);
      expect(asked).toBeLessThan(100);
    }
  });

  it('goes over the rows as they were, while the loop writes', () => {
    const rows = thousands();
    let visited = 0;
    for (const { id } of rows.range('id', { gte: 0 })) {
      visited += rows.deleteBy('id', id);
      if (id % 2 === 0) rows.insert({ id: id + 0.5 });
    }
    expect([visited, rows.count()]).toEqual([3000, 1500]);
  });
});

describe('indexRows', () => {
  class Task {
    id: string;
    hours: number;
    note = 'not in the schema';

    constructor(id: string, hours: number) {
      this.id = id;
      this.hours = hours;
    }
  }
  function tasks() {
    const own = [new Task('a', 1), new Task('b', 2)];
    return { own, rows: indexRows({ id: column.string({ key: true }), hours: column.number() }, own) };
  }

  it('gives back the caller’s own objects', () => {
    const { own, rows } = tasks();
    const found = [
      rows.get('a'),
      rows.first(),
      record(rows.rows$()).values[0][0],
      ...record(rows.limit(1).changes$()).values[0].added,
    ];
    for (const task of found) expect(task).toBe(own[0]);
  });

  it('sees a change in place only once it is upserted', () => {
    const { own, rows } = tasks();
    const outputs = [rows.rows$(), rows.first$(), rows.changes$(), rows.sum$('hours')].map((live) =>
      record<unknown>(live),
    );
    own[0].hours = 5;
    expect(rows.countWhere({ hours: 5 })).toBe(0);
    rows.upsert(own[0]);
    expect(rows.countWhere({ hours: 5 })).toBe(1);
    expect(outputs.map(({ values }) => values.length)).toEqual([2, 2, 2, 2]);
  });

  it('does not emit its first row for a change to another', () => {
    const { rows } = tasks();
    const firsts = record(rows.limit(of(2)).first$());
    rows.updateBy('id', 'b', { hours: 3 });
    expect(firsts.values).toHaveLength(1);
  });

  it('updates a shallow copy of the same class', () => {
    const { own, rows } = tasks();
    rows.updateBy('id', 'a', { hours: 3 });
    expect(rows.get('a')).toStrictEqual(new Task('a', 3));
    expect(own[0].hours).toBe(1);
  });

  it('emits nothing for an update that changes nothing', () => {
    const { own, rows } = tasks();
    const lists = record(rows.rows$());
    rows.updateBy('id', 'a', { hours: 1 });
    expect(lists.values).toHaveLength(1);
    expect(rows.get('a')).toBe(own[0]);
  });
});

it('a delete of thousands of rows is heard, and is undone by a rollback', () => {
  const schema = { id: column.number({ key: true }), odd: column.boolean() };
  const rows = fromRows(
    schema,
    Array.from({ length: 5000 }, (_, i) => ({ id: (i * 7919) % 5000, odd: i % 2 === 1 })),
  );
  const counts: number[] = [];
  rows.count$().subscribe((count) => counts.push(count));
  rows.updateBy('id', 7919 % 5000, { odd: false });
  const before = rows.toArray();
  const attempt = () =>
    rows.transaction(() => {
      rows.clear();
      rows.insert({ id: 7919 % 5000, odd: true });
      throw new Error('Undo');
    });
  expect(attempt).toThrow('Undo');
  expect([rows.toArray(), rows.get(7919 % 5000)]).toEqual([before, before[1]]);
  expect(rows.deleteMany({ odd: true })).toBe(2499);
  expect(counts).toEqual([5000, 2501]);
});
