import type { Observable, Subscription } from 'rxjs';
import { equal } from '../schema/values.js';

/** Empty while an observable has said nothing. React renders when it gets another object. */
export interface Snapshot<T> {
  readonly value?: T;
  readonly error?: unknown;
}

export function isEmpty(snapshot: Snapshot<unknown>): boolean {
  return !('value' in snapshot || 'error' in snapshot);
}

export function isSame<T>(a: Snapshot<T>, b: Snapshot<T>): boolean {
  return 'value' in a && 'value' in b ? equal(a.value, b.value) : isEmpty(a) && isEmpty(b);
}

export interface Opening<T> {
  /** What was emitted during the call of `subscribe`. */
  readonly first: Snapshot<T>;
  readonly subscription: Subscription;
}

export function open<T>(source: Observable<T>, onLater: (snapshot: Snapshot<T>) => void): Opening<T> {
  let first: Snapshot<T> = {};
  let receive = (snapshot: Snapshot<T>): void => void (first = snapshot);
  const subscription = source.subscribe({
    next: (value) => receive({ value }),
    error: (error: unknown) => receive({ error }),
  });
  receive = onLater;
  return { first, subscription };
}

/** What an observable says at once, and whether that is all. It keeps no subscription. */
export function peek<T>(source: Observable<T>): { first: Snapshot<T>; isFinal: boolean } {
  const { first, subscription } = open(source, () => {});
  const isFinal = subscription.closed;
  subscription.unsubscribe();
  return { first, isFinal };
}
