import { useEffect, useInsertionEffect, useMemo, useRef, useSyncExternalStore } from 'react';
import type { Observable } from 'rxjs';
import { fail, show } from '../schema/errors.js';
import { LiveStore } from './live-store.js';

/**
 * The current value of an observable, or `initial` while it has none. A local table's result is there in the first
 * render, on the server too. An error is thrown to the nearest error boundary.
 *
 * @example
 * const late = useLive(useMemo(() => flights.range('delay', { gt: minutes }).count$(), [minutes]));
 */
export function useLive<T>(source: Observable<T>): T | undefined;
export function useLive<T, Initial = T>(source: Observable<T>, initial: Initial): T | Initial;
export function useLive<T>(source: Observable<T>, initial?: unknown): unknown {
  if (typeof source?.subscribe !== 'function') {
    fail('INVALID_VALUE', `useLive needs an observable, such as query.rows$(), not ${show(source)}.`);
  }
  const committed = useRef<LiveStore<T>>(undefined);
  const store = useMemo(() => new LiveStore(source, committed.current), [source]);
  const snapshot = useSyncExternalStore(store.subscribe, store.read, store.read);
  useInsertionEffect(() => {
    committed.current = store;
    store.commit(snapshot);
  });
  useEffect(() => store.returnIfKept());
  useEffect(() => store.relay.close, [store.relay]);
  if ('error' in snapshot) throw snapshot.error;
  return 'value' in snapshot ? snapshot.value : initial;
}
