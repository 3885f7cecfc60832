import { BehaviorSubject } from 'rxjs';
import { fail, SluiceError } from '../schema/errors.js';
import { isNullish } from '../schema/values.js';
import { isStream, Source, type Stream } from './source.js';

/** A constant, or an observable that may also emit `null` or `undefined` to switch off. */
export type Input<T> = T | Stream<T | null | undefined>;

export interface LiveParam<T> {
  readonly stream: Stream<unknown>;
  /** Names the input in messages: `range('delay')`. */
  readonly label: string;
  /** Validates an emitted value, and copies what it keeps of it. */
  readonly parse: (emitted: unknown) => T;
}

/** An argument of a query: a checked constant, or an observable with the way to check its values. */
export type Param<T> = LiveParam<T> | { readonly stream?: undefined; readonly value: T };

export function paramOf<T>(label: string, input: unknown, parse: (value: unknown) => T): Param<T> {
  if (isStream(input)) return { stream: input, label, parse };
  if (isNullish(input)) fail('INVALID_VALUE', `${label} needs a value, not ${input}.`);
  return { value: parse(input) };
}

/** The param's value given its source, or `undefined` while that has yet to emit. Throws the source's error. */
export function readSource<T>(param: LiveParam<T>, source: Source): { value: T } | undefined {
  if (source.ending === 'failed') throw source.error;
  if (source.hasValue) return { value: param.parse(source.value) };
  if (source.ending) fail('INPUT_EMPTY', `The input of ${param.label} completed without a value.`);
  return undefined;
}

export type ParamReader = <T>(param: Param<T>) => T;

/** Lets `work` read current values, subscribing for that long to each observable that nobody listens to. */
export function withCurrentValues<R>(work: (read: ParamReader) => R): R {
  let joined: Map<object, Source> | undefined;
  const listener = (): void => {};
  try {
    return work((param) => {
      if (!param.stream) return param.value;
      // An earlier subscriber of the subject may be reading before the shared subscription has heard.
      if (param.stream instanceof BehaviorSubject) return param.parse(param.stream.getValue());
      const source = (joined ??= new Map()).get(param.stream) ?? Source.join(param.stream, listener);
      joined.set(param.stream, source);
      const current = readSource(param, source);
      if (current) return current.value;
      const advice = 'Use a BehaviorSubject or startWith, or the live form of this read.';
      throw new SluiceError('INPUT_PENDING', `The input of ${param.label} has not emitted yet. ${advice}`);
    });
  } finally {
    joined?.forEach((source) => source.leave(listener));
  }
}
