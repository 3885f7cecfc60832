import { distinctUntilChanged, Observable } from 'rxjs';
import { fail, show } from '../schema/errors.js';
import { isStream, Source, type Stream } from './source.js';

export type Split<State> = { readonly [K in keyof State]-?: Observable<State[K]> };

/**
 * One input per field of a form, router or store state. Fields that change together do so in one step.
 *
 * @example
 * const { delay, origin } = split(form.valueChanges);
 * flights.range('delay', delay).category('origin', origin);
 */
export function split<State extends object>(state$: Stream<State | null | undefined>): Split<State> {
  if (!isStream(state$)) fail('INVALID_VALUE', `split needs an observable, not ${show(state$)}.`);
  const fields = new Map<string, Observable<unknown>>();
  return new Proxy({} as Split<State>, {
    get(_, name) {
      if (typeof name !== 'string') return undefined;
      if (!fields.has(name)) fields.set(name, fieldOf(state$, name));
      return fields.get(name);
    },
  });
}

function fieldOf(state$: Stream<unknown>, name: string): Observable<unknown> {
  return new Observable((subscriber) => {
    const forward = (): void => {
      if (source.hasValue) subscriber.next((source.value as Record<string, unknown> | null)?.[name]);
      if (source.ending === 'failed') subscriber.error(source.error);
      else if (source.ending) subscriber.complete();
    };
    const source = Source.join(state$, forward);
    subscriber.add(() => source.leave(forward));
    forward();
    // The same array or object may have been changed in place, so only primitives count as repeats.
  }).pipe(distinctUntilChanged((a, b) => a === b && (a === null || typeof a !== 'object')));
}
