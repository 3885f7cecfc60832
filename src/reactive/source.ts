import { Observable, type Subscribable, type Subscription } from 'rxjs';
import { hold } from './scheduler.js';

/** A Preact signal or a Svelte store. */
interface Signal<T> {
  subscribe(listener: (value: T) => void): () => void;
}

/** An RxJS observable, anything with `Symbol.observable`, or a signal. */
export type Stream<T> =
  | Observable<T>
  | { [Symbol.observable](): Subscribable<T> }
  | { '@@observable'(): Subscribable<T> }
  | Signal<T>;

/** The way to subscribe to a value, if it is an observable. A polyfill may define the symbol at any time. */
function interopOf(value: unknown): (() => Subscribable<unknown>) | undefined {
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return undefined;
  const members = value as Record<string | symbol, unknown>;
  const method = members['@@observable'] ?? (Symbol.observable && members[Symbol.observable]);
  if (typeof method === 'function') return method as () => Subscribable<unknown>;
  if (typeof members.subscribe !== 'function') return undefined;
  const signal = value as Signal<unknown>;
  return () => new Observable((subscriber) => signal.subscribe((current) => subscriber.next(current)));
}

export function isStream(value: unknown): value is Stream<unknown> {
  return interopOf(value) !== undefined;
}

const sources = new WeakMap<object, Source>();

/** The one subscription to an observable that all its users share, with its latest value. */
export class Source {
  hasValue = false;
  value: unknown = undefined;
  ending: 'completed' | 'failed' | undefined = undefined;
  error: unknown = undefined;
  private readonly stream: Stream<unknown>;
  private readonly listeners = new Set<() => void>();
  private subscription: Subscription | undefined = undefined;

  private constructor(stream: Stream<unknown>) {
    this.stream = stream;
    sources.set(stream, this);
    this.connect();
  }

  /** Calls `listener`, within a hold, after each later notification, until `leave`. */
  static join(stream: Stream<unknown>, listener: () => void): Source {
    const source = sources.get(stream) ?? new Source(stream);
    source.listeners.add(listener);
    return source;
  }

  leave(listener: () => void): void {
    if (!this.listeners.delete(listener) || this.listeners.size > 0) return;
    this.retire();
    this.subscription?.unsubscribe();
  }

  private connect(): void {
    const { stream } = this;
    const observable =
      stream instanceof Observable
        ? stream
        : new Observable((subscriber) => interopOf(stream)!.call(stream).subscribe(subscriber));
    this.subscription = observable.subscribe({
      next: (value) => {
        this.hasValue = true;
        this.value = value;
        this.notify();
      },
      error: (error: unknown) => {
        this.ending = 'failed';
        this.error = error;
        // Whoever retries must get a new subscription.
        this.retire();
        this.notify();
      },
      complete: () => {
        this.ending = 'completed';
        this.notify();
      },
    });
  }

  private retire(): void {
    if (sources.get(this.stream) === this) sources.delete(this.stream);
  }

  private notify(): void {
    hold(() => {
      for (const listener of this.listeners) listener();
    });
  }
}
