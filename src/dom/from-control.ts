import { defer, map, merge, type Observable, of } from 'rxjs';
import { isStream } from '../reactive/source.js';
import { isPlainObject } from '../schema/values.js';
import { refuse } from './arguments.js';

/** The shape of Angular's `FormControl` and `FormGroup`. */
export interface Control<T> {
  readonly value: T;
  readonly valueChanges: Observable<T>;
}

type Chosen<T> =
  | (T extends readonly unknown[] | Date | ReadonlySet<unknown>
      ? T
      : T extends object
        ? { [K in keyof T]: Chosen<T[K]> }
        : T)
  | null;

function chosen(value: unknown): unknown {
  if (isPlainObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, chosen(field)]));
  }
  return value === '' || (Array.isArray(value) && value.length === 0) ? null : (value ?? null);
}

/**
 * The value of an Angular form control, now and as it changes. Empty text and an empty array become `null`, also
 * in the fields of a group.
 *
 * @example
 * const { origin, route } = split(fromControl(form));
 */
export function fromControl<T>(control: Control<T>): Observable<Chosen<T>> {
  if (!isStream(control?.valueChanges)) refuse('fromControl', 'a { value, valueChanges } object', control);
  return defer(() => merge(control.valueChanges, of(control.value))).pipe(
    map((value) => chosen(value) as Chosen<T>),
  );
}
