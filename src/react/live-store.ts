import type { Observable } from 'rxjs';
import { SluiceError } from '../schema/errors.js';
import { Relay } from './relay.js';
import { isEmpty, isSame, peek, type Snapshot } from './snapshot.js';

/** After this many renders in a row that subscribing alone has caused, the value differs every time it is read. */
const MOST_ECHOES = { atOnce: 3, late: 50 };

const ENDLESS =
  'useLive gets a new observable in each render, and each answers late with another value, so the renders would ' +
  'never end. Keep the observable with useMemo, or make it outside the component.';

/**
 * An observable as an external store of React. A component may make its observable anew in each render, so a
 * store must not ask for a render only to show what its predecessor has shown: that would never end.
 */
export class LiveStore<T> {
  readonly relay: Relay<T>;
  private readonly source: Observable<T>;
  /** What the observable emits at once. */
  private readonly first: Snapshot<T>;
  private snapshot: Snapshot<T>;
  /** The snapshot that is on the page. */
  private shown: Snapshot<T> | undefined;
  /** The component seems to make its observable in each render: it did so in one that a store asked for. */
  private isRemade: boolean;
  /** The observable answers late, so the predecessor's value stands in for `first`. */
  private isBorrowing: boolean;
  /** It takes another render to learn whether the component keeps its observable. */
  private needsTrial: boolean;
  /** How many renders in a row subscribing alone has caused. */
  private echoes: number;
  private onChange: (() => void) | undefined;

  /** A render may be thrown away, so this keeps no subscription. */
  constructor(source: Observable<T>, predecessor: LiveStore<T> | undefined) {
    const { first, isFinal } = peek(source);
    const wasAskedFor = predecessor !== undefined && predecessor.snapshot !== predecessor.shown;
    this.relay = predecessor?.relay ?? new Relay();
    this.source = source;
    this.first = first;
    this.echoes = wasAskedFor ? predecessor.echoes : 0;
    this.isRemade = wasAskedFor || predecessor?.isRemade === true;
    this.isBorrowing = this.isRemade && !isFinal && (isEmpty(first) || predecessor!.hasPlaceholder(first));
    this.needsTrial = (this.isBorrowing || isEmpty(first)) && !predecessor?.isBorrowing;
    const earlier = predecessor?.snapshot;
    this.snapshot = earlier && (this.isBorrowing || isSame(first, earlier)) ? earlier : first;
  }

  readonly read = (): Snapshot<T> => this.snapshot;

  /** The relay ends the subscription, once it has the next. */
  readonly subscribe = (onChange: () => void): (() => void) => {
    this.onChange = onChange;
    const first = this.relay.follow(this.source, this.isBorrowing);
    this.relay.listener = this.receive;
    // The value may have changed between the render and now.
    const hasChanged = !isEmpty(first) && !isSame(first, this.isBorrowing ? this.first : this.snapshot);
    if (hasChanged && this.echoes++ < MOST_ECHOES.atOnce) this.publish(first);
    else if (this.needsTrial) this.publish({ ...this.snapshot });
    else if (!this.isBorrowing) this.echoes = 0;
    return () => {};
  };

  /** Notes a render that has reached the page. A second one shows that the component keeps its observable. */
  commit(snapshot: Snapshot<T>): void {
    if (this.shown) {
      this.isRemade = this.needsTrial = false;
      this.echoes = 0;
    } else if (this.isBorrowing) this.relay.listener = this.receive;
    this.shown = snapshot;
  }

  /** An observable that is kept was replaced because the question changed, so the borrowed value is stale. */
  returnIfKept(): void {
    if (this.isRemade || !this.isBorrowing) return;
    this.isBorrowing = false;
    this.publish(this.relay.keepNewest() ?? this.first);
  }

  private readonly receive = (answer: Snapshot<T>, isFirst: boolean): void => {
    if (this.isRemade && isSame(answer, this.snapshot)) return;
    if (isFirst && this.isBorrowing) this.echoes = this.relay.hasNews ? 0 : this.echoes + 1;
    this.publish(
      this.echoes > MOST_ECHOES.late ? { error: new SluiceError('FEEDBACK_LOOP', ENDLESS) } : answer,
    );
  };

  private publish(snapshot: Snapshot<T>): void {
    this.snapshot = snapshot;
    this.onChange?.();
  }

  /** Whether the observable begins with this value, as `startWith` makes it, whatever it has emitted since. */
  hasPlaceholder(value: Snapshot<T>): boolean {
    if (!isSame(value, this.first)) return false;
    return (this.isBorrowing || !isSame(value, this.snapshot)) && isSame(value, peek(this.source).first);
  }
}
