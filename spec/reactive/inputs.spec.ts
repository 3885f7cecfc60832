import { BehaviorSubject, defer, EMPTY, map, Observable, of, retry, Subject, takeUntil } from 'rxjs';
import { column, combine, difference, fromRows, intersection, not, split, union } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { expectRefusal, ids, numbers, record } from '../observe.js';

const three = () => numbers({ a: 1, b: 5, c: 9 });

describe('an input', () => {
  it('holds its query back until every input has emitted', () => {
    const [range, chosen] = [new Subject<number[]>(), new Subject<string[]>()];
    const counts = record(three().range('n', range).category('id', chosen).count$());
    range.next([0, 6]);
    expect(counts.values).toEqual([]);
    chosen.next(['b', 'c']);
    expect(counts.values).toEqual([1]);
  });

  it('gives a one-off read its current value while it is subscribed', () => {
    const range = new Subject<number[]>();
    const query = three().range('n', range);
    expectRefusal(() => query.count(), 'INPUT_PENDING', '"n"');
    expect(range.observed).toBe(false);
    const { subscription } = record(query.count$());
    range.next([0, 6]);
    expect(ids(query)).toBe('ab');
    subscription.unsubscribe();
    expectRefusal(() => query.toArray(), 'INPUT_PENDING');
  });

  it('gives its new value to a read by its own earlier subscriber', () => {
    const range = new BehaviorSubject([0, 2]);
    const query = three().range('n', range);
    const reads = record(range.pipe(map(() => ids(query))));
    record(query.count$());
    range.next([4, 9]);
    expect(reads.values).toEqual(['a', 'bc']);
  });

  it('may be anything with Symbol.observable', () => {
    const range = new BehaviorSubject([0, 2]);
    const foreign = {
      [Symbol.observable ?? '@@observable']: () => ({
        subscribe: (observer: any) => range.subscribe(observer),
      }),
    };
    const rows = record(
      three()
        .range('n', foreign as never)
        .rows$(),
    );
    range.next([4, 9]);
    rows.subscription.unsubscribe();
    expect([rows.values.map(ids), range.observed]).toEqual([['a', 'bc'], false]);
  });

  it('is subscribed once, however many predicates, tables and outputs use it', () => {
    let subscriptions = 0;
    const range = new Observable<number[]>((subscriber) => {
      subscriptions++;
      subscriber.next([0, 6]);
    });
    const [first, second] = [three().range('n', range), three().range('n', range)];
    record(union(first, not(first)).count$());
    record(second.rows$());
    expect([first.count(), subscriptions]).toEqual([2, 1]);
  });

  it('keeps its last value when it completes', () => {
    const rows = three();
    const counts = record(rows.range('n', of([0, 2], [0, 6])).count$());
    rows.insert({ id: 'd', n: 3 });
    expect(counts).toMatchObject({ values: [2, 3], isComplete: false });
  });

  it('is copied, so that an array changed in place counts when it is emitted again', () => {
    const chosen = ['a'];
    const input = new BehaviorSubject(chosen);
    const rows = three();
    const seen = record(rows.category('id', input).rows$());
    const constant = rows.category('id', chosen);
    chosen.push('c');
    input.next(chosen);
    expect([seen.values.map(ids), ids(constant)]).toEqual([['a', 'ac'], 'a']);
  });

  const failure = new Error('The socket closed');
  it.each<[string, (input: Subject<any>) => void, object]>([
    ['fails', (input) => input.error(failure), failure],
    ['emits an invalid value', (input) => input.next(['x', 'y']), { code: 'INVALID_VALUE' }],
    ['completes empty', (input) => input.complete(), { code: 'INPUT_EMPTY' }],
  ])('that %s sends an error to its dependents alone', (_, spoil, error) => {
    const rows = three();
    const [bad, good] = [new Subject<number[]>(), new BehaviorSubject(['a', 'b'])];
    const base = rows.category('id', good);
    const dependents = [record(base.range('n', bad).count$()), record(not(rows.range('n', bad)).count$())];
    const bystander = record(base.count$());
    spoil(bad);
    good.next(['a']);
    for (const dependent of dependents) expect(dependent.error).toMatchObject(error);
    expect(bystander.values).toEqual([2, 1]);
    expect(bystander.error).toBeUndefined();
    expect(bad.observed).toBe(false);
  });

  it('that is empty fails a one-off read too', () => {
    expectRefusal(() => three().range('n', EMPTY).count(), 'INPUT_EMPTY');
  });

  it('is subscribed again on a retry', () => {
    const attempts = [new Subject<number[]>(), new BehaviorSubject([0, 6])];
    const [first] = attempts;
    const counts = record(
      three()
        .range(
          'n',
          defer(() => attempts.shift()!),
        )
        .count$()
        .pipe(retry(1)),
    );
    first.error(failure);
    expect(counts.values).toEqual([2]);
  });

  it('is released when subscribing to it ends the subscription', () => {
    const stop = new Subject<void>();
    const range = new BehaviorSubject([0, 6]);
    const stopping = defer(() => (stop.next(), range));
    expect(record(three().range('n', stopping).count$().pipe(takeUntil(stop))).values).toEqual([]);
    expect(range.observed).toBe(false);
  });

  it('may be the live result of another query', () => {
    const rows = three();
    const greatest = record(rows.where({ n: rows.max$('n') }).rows$());
    rows.insert({ id: 'd', n: 12 });
    expect(ids(greatest.values.at(-1)!)).toBe('d');
  });
});

describe('a predicate that is off', () => {
  const rows = three();
  const off = rows.range('n', of(null));
  const otherOff = rows.category('id', of(undefined));
  const a = rows.range('n', [0, 2]);
  const base = rows.range('n', [0, 6]);

  it.each([
    ['as a whole has all rows', off, 'abc'],
    ['drops out of a union', union(a, off), 'a'],
    ['drops out of an intersection', intersection(a, off), 'a'],
    ['subtracts nothing', difference(a, off), 'a'],
    ['leaves a complement when it is subtracted from', difference(off, a), 'bc'],
    ['stays off under not', union(a, not(off)), 'a'],
    ['switches off a node of nothing else', union(a, union(off, otherOff)), 'a'],
    ['switches off a chain of nothing else', union(a, off.category('id', of(null))), 'a'],
    ['is unlike a bare table', union(a, rows), 'abc'],
    ['is unlike the complement of a bare table', not(rows), ''],
    ['is found after factoring a difference', difference(base, base.category('id', of(null))), 'ab'],
    ['is found after factoring a union', union(base.category('id', 'b'), base.category('id', of(null))), 'b'],
    ['may be a field of an emitted object', rows.where(of({ id: null, n: { gt: 2 } })), 'bc'],
    ['may be an end of an emitted range', rows.range('n', of([null, 5])), 'ab'],
    ['switches off a relation to it', union(a, rows.related('id', off)), 'a'],
  ])('%s', (_, query, expected) => {
    expect([query, ...record(query.rows$()).values].map(ids)).toEqual([expected, expected]);
  });

  it('is what text without a word is', () => {
    const notes = fromRows({ note: column.text({ nullable: true }) }, [{ note: 'a' }, { note: null }]);
    expect(['', '  ', '?!', '-'].map((input) => not(notes.text('note', input)).count())).toEqual([
      2, 2, 2, 2,
    ]);
  });

  it.each([null, undefined])('cannot come from a constant %s', (nothing: any) => {
    const attempts = [
      () => rows.range('n', nothing),
      () => rows.range('n', [nothing, 5]),
      () => rows.category('id', nothing),
      () => rows.where({ id: nothing }),
      () => rows.where({ n: { gt: nothing } }),
      () => rows.where(nothing),
      () => rows.deleteMany({ id: nothing }),
    ];
    for (const attempt of attempts) expectRefusal(attempt, 'INVALID_VALUE', '{ missing: true }');
    expect(rows.count()).toBe(3);
  });
});

describe('split', () => {
  it('changes all fields in one step, and switches off those that are absent', () => {
    const state = new BehaviorSubject<{ range?: number[]; chosen?: string; size?: number }>({
      range: [0, 2],
      chosen: 'a',
    });
    const { range, chosen, size } = split(state);
    const rows = record(three().range('n', range).category('id', chosen).limit(size).rows$());
    state.next({ range: [8, 9], chosen: 'c' });
    state.next({ size: 2 });
    rows.subscription.unsubscribe();
    expect([rows.values.map(ids), state.observed]).toEqual([['a', 'c', 'ab'], false]);
  });

  it('subscribes to the state once, and passes on its error', () => {
    const state = new Subject<{ low: number[]; high: number[] }>();
    let subscriptions = 0;
    const { low, high } = split(defer(() => (subscriptions++, state)));
    const rows = three();
    const both = record(
      combine({ low: rows.range('n', low).count$(), high: rows.range('n', high).count$() }),
    );
    state.next({ low: [0, 1], high: [2, 9] });
    state.error('gone');
    expect([both.values, both.error, subscriptions]).toEqual([[{ low: 1, high: 2 }], 'gone', 1]);
  });
});
