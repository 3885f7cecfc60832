import { BehaviorSubject, config, firstValueFrom, map, Subject, switchMap } from 'rxjs';
import { batch, combine, transaction } from 'rx-sluice';
import { describe, expect, it, onTestFinished } from 'vitest';
import { brief, expectRefusal, ids, numbers, record } from '../observe.js';

const three = () => numbers({ a: 1, b: 5, c: 9 });

describe.each([
  ['batch', batch],
  ['transaction', transaction],
])('%s', (_, together) => {
  it('spans tables, nests, and is heard only at the outermost exit', () => {
    const [first, second] = [three(), three()];
    const range = new BehaviorSubject([0, 9]);
    const totals = record(combine({ first: first.range('n', range).count$(), second: second.count$() }));
    let newcomer: number[] = [];
    const result = together(() => {
      range.next([0, 6]);
      together(() => second.clear());
      first.insert({ id: 'd', n: 2 });
      newcomer = record(first.count$()).values;
      first.insert({ id: 'e', n: 3 });
      expect([totals.values.length, newcomer]).toEqual([1, []]);
      return ids(first.range('n', range));
    });
    expect([result, newcomer]).toEqual(['abde', [5]]);
    expect(totals.values).toEqual([
      { first: 3, second: 3 },
      { first: 4, second: 0 },
    ]);
  });

  it('emits nothing for changes that cancel out', () => {
    const rows = three();
    const range = new BehaviorSubject([0, 9]);
    const diffs = record(rows.range('n', range).changes$());
    together(() => {
      range.next([0, 1]);
      rows.updateBy('id', 'b', { n: 6 });
      rows.deleteBy('id', 'c');
      rows.insert({ id: 'c', n: 9 });
      rows.updateBy('id', 'b', { n: 5 });
      range.next([0, 9]);
    });
    expect(diffs.values.map(brief)).toEqual(['+abc']);
  });

  it('refuses an async function before running it', () => {
    const rows = three();
    expectRefusal(() => together((async () => rows.clear()) as never), 'ASYNC_CALLBACK');
    expectRefusal(() => together((() => Promise.resolve()) as never), 'ASYNC_CALLBACK');
    expect(rows.count()).toBe(3);
  });
});

describe('a throw', () => {
  const failure = new Error('Changed my mind');
  const fail = (work: () => void) => () => {
    work();
    throw failure;
  };

  it('keeps and emits the writes of a batch', () => {
    const rows = three();
    const counts = record(rows.count$());
    expect(() => batch(fail(() => rows.clear()))).toThrow(failure);
    expect(counts.values).toEqual([3, 0]);
  });

  it('undoes a transaction on every table, and an inner one alone if it is caught', () => {
    const [first, second] = [three(), three()];
    const diffs = record(first.changes$());
    expect(() => first.transaction(fail(() => [first, second].forEach((rows) => rows.clear())))).toThrow(
      failure,
    );
    first.transaction(() => {
      first.deleteBy('id', 'a');
      expect(() => transaction(fail(() => first.clear()))).toThrow(failure);
    });
    expect([diffs.values.map(brief), ids(second)]).toEqual([['+abc', '-a'], 'abc']);
  });

  it('in one subscriber harms no other', async () => {
    const reported = new Subject<unknown>();
    config.onUnhandledError = (error) => reported.next(error);
    onTestFinished(() => void (config.onUnhandledError = null));
    const rows = three();
    rows.count$().subscribe((count) => count === 2 && fail(() => {})());
    const counts = record(rows.count$());
    rows.deleteBy('id', 'a');
    rows.deleteBy('id', 'b');
    expect(counts.values).toEqual([3, 2, 1]);
    expect(await firstValueFrom(reported)).toBe(failure);
  });

  it('in a filter function reaches its subscribers as it is, and no others', () => {
    const rows = three();
    const picky = rows.filter(({ n }) => n !== 7 || fail(() => {})());
    const [first, second, bystander] = [picky, picky.limit(9), rows].map((query) => record(query.count$()));
    rows.insert({ id: 'd', n: 7 });
    expect([first.error, second.error, bystander.values]).toEqual([failure, failure, [3, 4]]);
    rows.deleteBy('id', 'd');
    expect(record(picky.count$()).values).toEqual([3]);
  });
});

describe('a subscriber', () => {
  it('runs only after the whole graph has settled', () => {
    const range = new BehaviorSubject([0, 9]);
    const query = three().range('n', range);
    const seen = record(query.count$().pipe(map((count) => [count, query.toArray().length])));
    range.next([0, 2]);
    expect(seen.values).toEqual([
      [3, 3],
      [1, 1],
    ]);
  });

  it('may push an input: that takes effect at once, and all hear every result in order', () => {
    const range = new BehaviorSubject([0, 9]);
    const query = three().range('n', range);
    const readAtOnce: number[] = [];
    query.count$().subscribe((count) => {
      if (count !== 2) return;
      range.next([0, 2]);
      readAtOnce.push(query.count());
    });
    const later = record(query.rows$());
    range.next([0, 6]);
    expect([readAtOnce, later.values.map(ids)]).toEqual([[1], ['abc', 'ab', 'a']]);
  });

  it('may write on its first result', () => {
    const rows = three();
    const counts: number[] = [];
    rows.count$().subscribe((count) => {
      if (count > 0) rows.deleteBy('id', rows.first()!.id);
      counts.push(count);
    });
    expect(counts).toEqual([3, 2, 1, 0]);
  });

  it('may drain a long queue a row at a time', () => {
    const rows = numbers(Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`job ${n}`, n])));
    const drained = record(rows.first$().pipe(map((job) => job && rows.deleteBy('id', job.id))));
    expect([drained.error, rows.count()]).toEqual([undefined, 0]);
  });

  it('may subscribe, and unsubscribe another that is due', () => {
    const rows = three();
    const inner = record(rows.count$().pipe(switchMap((count) => rows.limit(count - 1).rows$())));
    rows.count$().subscribe((count) => count === 4 && victim.subscription.unsubscribe());
    const victim = record(rows.count$());
    rows.insert({ id: 'd', n: 0 });
    expect([inner.values.map(ids), victim.values]).toEqual([['ab', 'abc'], [3]]);
  });

  it('that keeps flipping its own input gets an error, and others carry on', () => {
    const range = new BehaviorSubject([0, 9]);
    const query = three().range('n', range);
    const bystander = record(query.count$());
    const loop = record(query.exists$().pipe(map((any) => range.next(any ? [20, 30] : [0, 9]))));
    range.next([0, 2]);
    expect([loop.error.code, bystander.error, bystander.values.at(-1)]).toEqual([
      'FEEDBACK_LOOP',
      undefined,
      1,
    ]);
  });

  it('that never settles gets an error, and leaves the table usable', () => {
    const rows = three();
    const loop = record(rows.sum$('n').pipe(map((sum) => rows.updateBy('id', 'a', { n: sum % 1e6 }))));
    expect(loop.error).toMatchObject({ code: 'FEEDBACK_LOOP' });
    const counts = record(rows.count$());
    rows.clear();
    expect(counts.values).toEqual([3, 0]);
  });
});

describe('combine', () => {
  it('emits once per step and never half-updated, also when nested or re-entered', () => {
    const rows = three();
    rows.count$().subscribe((count) => count === 4 && rows.deleteBy('id', 'a'));
    const inner = combine({ rows: rows.rows$(), sum: rows.sum$('n') });
    const outer = record(combine({ count: rows.count$(), inner }));
    rows.insert({ id: 'd', n: 100 });
    expect(outer.values.map((all) => [all.count, ids(all.inner.rows), all.inner.sum])).toEqual([
      [3, 'abc', 15],
      [4, 'abcd', 115],
      [3, 'bcd', 114],
    ]);
  });
});

describe('dispose', () => {
  it('completes all outputs, releases their inputs and refuses further use', () => {
    const rows = three();
    const [range, pending] = [new BehaviorSubject([0, 9]), new Subject<number[]>()];
    const outputs = [range, pending].map((input) => record(rows.range('n', input).count$()));
    const combined = record(combine({ count: rows.count$() }));
    rows.dispose();
    expect([...outputs, combined, record(rows.rows$())].map(({ isComplete }) => isComplete)).toEqual([
      true,
      true,
      true,
      true,
    ]);
    expect([range.observed, pending.observed]).toEqual([false, false]);
    expectRefusal(() => rows.count(), 'DISPOSED');
    expectRefusal(() => rows.clear(), 'DISPOSED');
  });
});
