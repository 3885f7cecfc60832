import { column, fromRows } from 'rx-sluice';
import {
  BehaviorSubject,
  debounceTime,
  defer,
  type Observable,
  retry,
  startWith,
  Subject,
  switchMap,
  takeUntil,
} from 'rxjs';
import { afterEach, expect, it, vi } from 'vitest';

const numbers = () => fromRows({ n: column.number() }, [{ n: 1 }, { n: 2 }, { n: 3 }]);

function record<T>(source: Observable<T>) {
  const seen: T[] = [];
  return { seen, subscription: source.subscribe((value) => seen.push(value)) };
}

afterEach(() => vi.useRealTimers());

it('switchMap releases the inputs and the filter of the query that it leaves', () => {
  const table = numbers();
  const [low$, high$] = [new BehaviorSubject({ lt: 2 }), new BehaviorSubject({ gt: 1 })];
  const test = vi.fn(() => true);
  const query$ = new BehaviorSubject(table.range('n', low$).filter(test));
  const { seen, subscription } = record(query$.pipe(switchMap((query) => query.sum$('n'))));
  query$.next(table.range('n', high$));
  test.mockClear();
  table.insert({ n: 0 });
  expect([seen, low$.observed, high$.observed, test.mock.calls]).toEqual([[1, 5], false, true, []]);
  subscription.unsubscribe();
  expect(high$.observed).toBe(false);
});

it('debounceTime works on an input and on a result, and leaves no timer', () => {
  vi.useFakeTimers();
  const least$ = new Subject<{ gte: number }>();
  const query = numbers().range('n', least$.pipe(debounceTime(100), startWith(null)));
  const { seen, subscription } = record(query.count$().pipe(debounceTime(10)));
  least$.next({ gte: 2 });
  least$.next({ gte: 3 });
  vi.advanceTimersByTime(200);
  least$.next({ gte: 1 });
  subscription.unsubscribe();
  expect([seen, least$.observed, vi.getTimerCount()]).toEqual([[3, 1], false, 0]);
});

it('retry subscribes to a failed input again, and restarts the diffs', () => {
  const attempts: BehaviorSubject<{ gte: number }>[] = [];
  const least$ = defer(() => attempts[attempts.push(new BehaviorSubject({ gte: attempts.length + 1 })) - 1]);
  const most$ = new BehaviorSubject({ lte: 9 });
  const { seen, subscription } = record(
    numbers().range('n', least$).range('n', most$).changes$().pipe(retry(2)),
  );
  attempts[0].error(new Error('offline'));
  attempts[1].next({ gte: 'invalid' as never });
  expect(seen.map(({ reset, added }) => [reset, added.size])).toEqual([
    [true, 3],
    [true, 2],
    [true, 1],
  ]);
  expect(attempts.map(({ observed }) => observed)).toEqual([false, false, true]);
  subscription.unsubscribe();
  expect([attempts[2].observed, most$.observed]).toEqual([false, false]);
});

it('takeUntil ends a result, and freezes an input at its last value', () => {
  const table = numbers();
  const [least$, freeze$, stop$] = [
    new BehaviorSubject({ gte: 2 }),
    new Subject<void>(),
    new Subject<void>(),
  ];
  const most$ = new BehaviorSubject({ lte: 9 });
  const query = table.range('n', least$.pipe(takeUntil(freeze$))).range('n', most$);
  const { seen, subscription } = record(query.count$().pipe(takeUntil(stop$)));
  freeze$.next();
  least$.next({ gte: 9 });
  table.insert({ n: 4 });
  stop$.next();
  table.insert({ n: 5 });
  expect([seen, subscription.closed, least$.observed, most$.observed]).toEqual([[2, 3], true, false, false]);
});
