import { BehaviorSubject, of, Subject } from 'rxjs';
import { column, difference, type Explanation, fromRows, intersection, not, union } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { ids, numbers, record } from '../observe.js';

function grid(size = 100) {
  const rows = Array.from({ length: size }, (_, id) => ({
    id,
    x: id % 10,
    y: Math.floor(id / 10) % 10,
    name: `cell ${id % 7}`,
  }));
  return fromRows(
    { id: column.number({ key: true }), x: column.number(), y: column.number(), name: column.text() },
    rows,
  );
}

const nodesOf = (node: Explanation): Explanation[] => [node, ...node.children.flatMap(nodesOf)];

/** The nodes of a subscribed query that run because of `change`, from the root down. */
function runsOf(query: { explain(): Explanation }, change: () => void): string[] {
  const before = new Map(nodesOf(query.explain()).map(({ id, runs }) => [id, runs]));
  change();
  const after = new Map(nodesOf(query.explain()).map((node) => [node.id, node]));
  return [...after.values()].flatMap(({ id, kind, columns, runs }) =>
    Array<string>(runs - before.get(id)!).fill([kind, ...columns].join(' ')),
  );
}

describe.each([100, 5000])('a graph over %i rows', (size) => {
  function controls() {
    const rows = grid(size);
    const [x, y, name] = [
      new BehaviorSubject([0, 4]),
      new BehaviorSubject([0, 4]),
      new BehaviorSubject('cell'),
    ];
    return {
      rows,
      x,
      y,
      name,
      left: rows.range('x', x),
      top: rows.range('y', y),
      named: rows.text('name', name),
    };
  }

  it('leaves an untouched subtree alone', () => {
    const { x, name, left, top, named } = controls();
    const query = difference(left, union(top, named));
    record(query.changes$());
    expect(runsOf(query, () => x.next([0, 5]))).toEqual(['intersection', 'range x']);
    expect(runsOf(query, () => name.next('3'))).toEqual(['intersection', 'not', 'union', 'text name']);
  });

  it('runs each node of a diamond once', () => {
    const { x, left, top } = controls();
    const query = union(intersection(left, top), not(left));
    record(query.changes$());
    expect(runsOf(query, () => x.next([0, 5]))).toEqual([
      'intersection',
      'union',
      'intersection',
      'range x',
      'not',
    ]);
  });

  it('stops at an empty delta, and at an equal input', () => {
    const { rows, x, left } = controls();
    const query = not(union(left, rows.range('x', [0, 6])));
    const counts = record(query.count$());
    expect(runsOf(query, () => x.next([0, 4]))).toEqual([]);
    expect(runsOf(query, () => x.next([0, 4.5]))).toEqual(['range x']);
    expect(runsOf(query, () => x.next([0, 6]))).toEqual(['union', 'range x']);
    expect(counts.values).toHaveLength(1);
  });

  it('does not test rows again for a delete', () => {
    const { rows, left, named } = controls();
    const query = intersection(left, named);
    record(query.count$());
    expect(runsOf(query, () => rows.deleteBy('id', 3))).toEqual(['intersection']);
  });

  it('shares equal sub-queries, in any order, until the last unsubscribe', () => {
    const { rows, x } = controls();
    const [first, second] = [rows.range('x', x).where({ y: 1 }), rows.where({ y: 1 }).range('x', x)];
    const outputs = [record(first.count$()), record(second.changes$())];
    const { id } = first.explain();
    outputs[0].subscription.unsubscribe();
    expect(second.explain().id).toBe(id);
    outputs[1].subscription.unsubscribe();
    expect(second.explain().id).not.toBe(id);
    expect(x.observed).toBe(false);
  });

  it('does no work for a query that is only built', () => {
    const { x, left } = controls();
    left.orderBy('y').limit(3).rows$();
    expect(x.observed).toBe(false);
  });
});

describe('explain', () => {
  it('gives kinds, states and sizes, as data and as a tree', () => {
    const rows = grid();
    const query = union(rows.range('x', [0, 1]), rows.text('name', of('')));
    expect(JSON.parse(JSON.stringify(query.explain()))).toMatchObject({
      state: 'on',
      size: 20,
      children: [{ kind: 'union' }],
    });
    expect(String(query.range('y', new Subject<number[]>()).explain()).split('\n')).toEqual([
      'intersection (pending, runs 0)',
      '├─ union (on, size 20, runs 1)',
      '│  ├─ range x (on, size 20, runs 1)',
      '│  └─ text name (off, size 100, runs 0)',
      '└─ range y (pending, runs 0)',
    ]);
  });
});

describe('a filter function', () => {
  function spy(test: (n: number) => boolean = () => true) {
    const seen = new Set<string>();
    return { seen, filter: ({ id, n }: { id: string; n: number | null }) => (seen.add(id), test(n!)) };
  }

  describe.each([
    ['once', (query: any) => query.toArray()],
    ['live', (query: any) => record(query.rows$()).values[0]],
  ])('%s', (_, read) => {
    const rows = numbers({ a: 1, b: 2, c: 3, d: null });

    it('sees only rows that pass the other predicates and earlier filters of its chain', () => {
      const [first, second] = [spy((n) => n > 1), spy()];
      expect(ids(read(rows.filter(first.filter).filter(second.filter).range('n', [1, 2])))).toBe('b');
      expect([[...first.seen], [...second.seen]]).toEqual([['a', 'b'], ['b']]);
    });

    it('keeps that guard when the branches of a union share it', () => {
      const shared = spy();
      const odd = rows.where({ n: { missing: false } }).filter(({ n }) => n! % 2 === 1);
      expect(ids(read(union(odd.filter(shared.filter), rows.where({ n: 1 }).filter(shared.filter))))).toBe(
        'ac',
      );
      expect([...shared.seen]).toEqual(['a', 'c']);
    });

    it('keeps that guard when it comes before the filters of a branch', () => {
      const shared = spy();
      const base = rows.filter(shared.filter);
      const late = base.range('n', [2, 3]).filter(of(({ n }: { n: number | null }) => n! > 2));
      expect(ids(read(union(late, base.where({ n: 2 }))))).toBe('bc');
      expect([...shared.seen]).toEqual(['b', 'c']);
    });

    it('leaves a union off when it and all its branches are off', () => {
      const base = rows.filter(of(null));
      const off = union(base.range('n', of(null)).filter(of(undefined)), base.category('n', of(null)));
      expect(ids(read(union(off, rows.where({ n: 2 }))))).toBe('b');
    });

    it('is factored out of a union even after another filter', () => {
      const { filter } = spy();
      expect(
        ids(read(union(rows.filter(of(null)).filter(filter), rows.where({ n: 2 }).filter(filter)))),
      ).toBe('b');
    });
  });

  it('is asked about each version of a row once', () => {
    const rows = numbers({ a: 1, b: 2, c: 3 });
    const range = new BehaviorSubject([1, 2]);
    const asked: string[] = [];
    record(
      rows
        .range('n', range)
        .filter(({ id }) => asked.push(id))
        .count$(),
    );
    for (const next of [
      [2, 3],
      [1, 3],
    ])
      range.next(next);
    rows.updateBy('id', 'a', { n: 2 });
    expect(asked.join('')).toBe('abca');
  });
});
