import { BehaviorSubject, Subject, switchMap } from 'rxjs';
import { auditDiffs, batch, column, fromRows, table } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { brief, ids, numbers, record } from '../observe.js';
import { Replay } from '../replay.js';

describe('a diff', () => {
  it('sorts every row into one of its sets', () => {
    const rows = numbers({ a: 1, b: 2, c: 3 });
    const diffs = record(rows.orderBy('n', 'desc').changes$());
    rows.replaceAll([
      { id: 'd', n: 0 },
      { id: 'b', n: 7 },
      { id: 'c', n: 3 },
    ]);
    const [first, second] = diffs.values;
    expect([first.reset, brief(first), second.reset, brief(second)]).toEqual([
      true,
      '+cba',
      false,
      '+d -a ~b',
    ]);
    expect([second.previous.toArray(), ids(second.same), ids(second.current)]).toEqual([
      [{ id: 'b', n: 2 }],
      'c',
      'bcd',
    ]);
  });

  it('gives columns aligned with its keys, numbers in a typed array', () => {
    const [{ added }] = record(numbers({ a: 1.5, b: null }).changes$()).values;
    expect([[...added.keys()], added.column('id'), added.column('n')]).toEqual([
      ['a', 'b'],
      ['a', 'b'],
      Float64Array.of(1.5, NaN),
    ]);
  });

  it('is an update when a key is deleted and inserted in one step', () => {
    const rows = numbers({ a: 1, b: 2 });
    const diffs = record(rows.changes$());
    batch(() => {
      rows.deleteBy('id', 'a');
      rows.insert({ id: 'a', n: 5 });
    });
    expect([brief(diffs.values[1]), ids(diffs.values[1].current)]).toEqual(['~a', 'ba']);
  });

  it('is not made for an update that select hides, or that changes nothing', () => {
    const rows = numbers({ a: 1 });
    const [whole, selected] = [record(rows.changes$()), record(rows.select('id').changes$())];
    expect([rows.updateBy('id', 'a', { n: 1 }), rows.updateBy('id', 'a', { n: 2 })]).toEqual([1, 1]);
    expect([whole.values.map(brief), selected.values.map(brief)]).toEqual([['+a', '~a'], ['+a']]);
  });

  it('reads the same thousands of writes later, and after dispose', () => {
    const rows = numbers({ a: 1, b: 2 });
    const diffs = record(rows.range('n', { gt: 0 }).changes$());
    for (let n = 0; n < 3000; n++) rows.updateBy('id', 'a', { n });
    rows.dispose();
    const replay = new Replay();
    expect(diffs.values.map((diff) => replay.apply(diff).rows.get('a')?.n)).toEqual([
      1,
      undefined,
      ...Array.from({ length: 2999 }, (_, i) => i + 1),
    ]);
  });

  it('has serial keys, never reused, in a table without a key', () => {
    const rows = table({ n: column.number() });
    const diffs = record(rows.changes$());
    for (let round = 0; round < 3; round++) rows.replaceAll(Array.from({ length: 400 }, (_, n) => ({ n })));
    const keys = diffs.values.flatMap(({ added }) => [...added.keys()]);
    expect(new Set(keys).size).toBe(1200);
    expect([rows.get(keys[0]), rows.get(keys[805]), rows.get(0.5), rows.get(-1)]).toEqual([
      undefined,
      { n: 5 },
      undefined,
      undefined,
    ]);
  });

  it('builds no row that is not read', () => {
    let decoded = 0;
    const { codec, ...date } = column.date();
    const counting = { ...date, codec: { ...codec, decode: (cell: number) => (decoded++, new Date(cell)) } };
    const [diff] = record(
      fromRows(
        { at: counting },
        Array.from({ length: 99 }, (_, i) => ({ at: i + 1 })),
      ).changes$(),
    ).values;
    expect([diff.added.size, [...diff.added.keys()].length, decoded]).toEqual([99, 99, 0]);
    const [first] = diff.added;
    expect([first, decoded]).toEqual([{ at: new Date(1) }, 1]);
  });
});

describe('auditDiffs', () => {
  it('merges diffs into their net effect, and emits nothing if there is none', () => {
    const rows = numbers({ a: 1, b: 2 });
    const frame = new Subject<void>();
    const diffs = record(rows.changes$().pipe(auditDiffs(() => frame)));
    rows.insert({ id: 'c', n: 3 });
    frame.next();
    for (const n of [8, 9]) rows.updateMany({ id: ['a', 'b'] }, { n });
    rows.deleteBy('id', 'a');
    frame.next();
    rows.insert({ id: 'd', n: 4 });
    rows.deleteBy('id', 'd');
    frame.next();
    expect(diffs.values.map((diff) => [diff.reset, brief(diff)])).toEqual([
      [true, '+abc'],
      [false, '-a ~b'],
    ]);
    expect([...diffs.values[1].removed, ...diffs.values[1].previous]).toEqual([
      { id: 'a', n: 1 },
      { id: 'b', n: 2 },
    ]);
  });

  it('starts afresh when the stream is switched to another query', () => {
    const [first, second] = [numbers({ a: 1 }), numbers({ z: 1 })];
    const [shown, frame] = [new BehaviorSubject(first), new Subject<void>()];
    const diffs = record(
      shown.pipe(
        switchMap((rows) => rows.changes$()),
        auditDiffs(() => frame),
      ),
    );
    frame.next();
    first.clear();
    shown.next(second);
    second.insert({ id: 'y', n: 2 });
    frame.next();
    expect(diffs.values.map((diff) => [diff.reset, brief(diff)])).toEqual([
      [true, '+a'],
      [true, '+zy'],
    ]);
  });
});
