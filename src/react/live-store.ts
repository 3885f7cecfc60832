import type { Observable, Subscription } from 'rxjs';
import { equal } from '../schema/values.js';

export type Snapshot<T> = { readonly value: T } | { readonly error: unknown } | undefined;

/** After this many renders in a row that subscribing alone has caused, the value differs every time it is read. */
const MOST_ECHOES = 3;

function sameValue<T>(a: Snapshot<T>, b: Snapshot<T>): boolean {
  return a !== undefined && b !== undefined && 'value' in a && 'value' in b && equal(a.value, b.value);
}

/** Subscribes. What is emitted at once is returned, and only what comes later goes to `onLater`. */
function open<T>(
  source: Observable<T>,
  onLater: (snapshot: Snapshot<T>) => void,
): { first: Snapshot<T>; subscription: Subscription } {
  let first: Snapshot<T>;
  let receive = (snapshot: Snapshot<T>): void => void (first = snapshot);
  const subscription = source.subscribe({
    next: (value) => receive({ value }),
    error: (error: unknown) => receive({ error }),
  });
  receive = onLater;
  return { first, subscription };
}

/**
 * An observable as an external store of React. A component may make its observable anew in each render, so a
 * store must not ask for a render only to show what its predecessor has shown: that would never end.
 */
export class LiveStore<T> {
  /** The snapshot that is on the page. */
  shown: Snapshot<T>;
  /** How many renders in a row, up to the one that this store asked for, subscribing alone has caused. */
  echoes = 0;
  private snapshot: Snapshot<T>;
  /** The predecessor's value, which stands in until an observable that emits late has its own. */
  private readonly borrowed: Snapshot<T>;
  private readonly earlierEchoes: number;
  private readonly source: Observable<T>;

  /** A render may be thrown away, so this reads the current value and keeps no subscription. */
  constructor(source: Observable<T>, predecessor: LiveStore<T> | undefined) {
    const { first, subscription } = open(source, () => {});
    subscription.unsubscribe();
    this.source = source;
    this.earlierEchoes = predecessor?.isAhead ? predecessor.echoes : 0;
    this.borrowed = first ? undefined : predecessor?.lend();
    this.snapshot = sameValue(first, predecessor?.snapshot)
      ? predecessor!.snapshot
      : (first ?? this.borrowed);
  }

  readonly read = (): Snapshot<T> => this.snapshot;

  readonly subscribe = (onChange: () => void): (() => void) => {
    const publish = (snapshot: Snapshot<T>): void => {
      this.snapshot = snapshot;
      onChange();
    };
    const { first, subscription } = open(this.source, (snapshot) => {
      const isRepeat = this.snapshot === this.borrowed && sameValue(snapshot, this.borrowed);
      if (!isRepeat) publish(snapshot);
    });
    // The value may have changed between the render and now.
    if (first && !sameValue(first, this.snapshot) && this.earlierEchoes < MOST_ECHOES) {
      this.echoes = this.earlierEchoes + 1;
      publish(first);
    }
    return () => subscription.unsubscribe();
  };

  private get isAhead(): boolean {
    return this.snapshot !== this.shown;
  }

  /**
   * An observable that is replaced before its value is shown is being made anew in each render, and its successor
   * will say the same. One that has lasted is replaced because the question has changed: its value would be stale.
   */
  lend(): Snapshot<T> {
    return this.isAhead || this.snapshot === this.borrowed ? this.snapshot : undefined;
  }
}
