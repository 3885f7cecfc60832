import { isObservable, Observable } from 'rxjs';
import { fail, show } from '../schema/errors.js';
import { deliverLast } from './scheduler.js';

let subscriptions = 0;

/**
 * Joins live results. Unlike `combineLatest`, it emits once per step and never half-updated.
 *
 * @example
 * combine({ rows: page.rows$(), total: query.count$() }).subscribe(({ rows, total }) => draw(rows, total));
 */
export function combine<const T extends object>(results: {
  [K in keyof T]: Observable<T[K]>;
}): Observable<T> {
  const entries = Object.entries<Observable<unknown>>(results ?? { results });
  for (const [name, result] of entries) {
    if (!isObservable(result)) {
      fail(
        'INVALID_VALUE',
        `combine needs an observable, such as count$(), for ${show(name)}, not ${show(result)}.`,
      );
    }
  }
  return new Observable<T>((subscriber) => {
    // An inner `combine` subscribes later, so it ranks higher and emits before the one that holds it.
    const rank = subscriptions++;
    const latest = new Map<string, unknown>();
    let open = entries.length;
    let changed = true;
    let queued = true;

    const flush = (): void => {
      queued = false;
      if (changed && latest.size === entries.length) {
        changed = false;
        const values = entries.map(([name]) => [name, latest.get(name)] as const);
        subscriber.next(
          (Array.isArray(results) ? values.map(([, value]) => value) : Object.fromEntries(values)) as T,
        );
      }
      if (open === 0) subscriber.complete();
    };
    const queue = (): void => {
      if (queued) return;
      queued = true;
      deliverLast(subscriber, rank, flush);
    };

    for (const [name, result] of entries) {
      const subscription = result.subscribe({
        next(value) {
          latest.set(name, value);
          changed = true;
          queue();
        },
        error: (error: unknown) => subscriber.error(error),
        complete() {
          open--;
          queue();
        },
      });
      subscriber.add(subscription);
    }
    flush();
  });
}
