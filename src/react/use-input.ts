import { useInsertionEffect, useLayoutEffect, useState } from 'react';
import { BehaviorSubject, type Observable } from 'rxjs';
import { batch } from '../reactive/batch.js';
import { equal } from '../schema/values.js';

const committed = new Map<BehaviorSubject<any>, unknown>();

function emitCommitted(): void {
  const due = [...committed].filter(([subject, value]) => !equal(subject.value, value));
  committed.clear();
  batch(() => due.forEach(([subject, value]) => subject.next(value)));
}

/**
 * A prop or a piece of state as an input. The observable stays the same for the life of the component, and emits
 * before the browser paints. Inputs that change in one render do so in one step.
 *
 * @example
 * const search$ = useInput(search);
 * const found = useLive(useMemo(() => flights.text('route', search$).count$(), [search$]));
 */
export function useInput<T>(value: T): Observable<T> {
  const [subject] = useState(() => new BehaviorSubject(value));
  const [input] = useState(() => subject.asObservable());
  // All insertion effects of a commit run before its first layout effect, which thus finds every new value.
  useInsertionEffect(() => {
    committed.set(subject, value);
    return () => void committed.delete(subject);
  }, [subject, value]);
  useLayoutEffect(emitCommitted, [value]);
  return input;
}
