import type { Observable } from 'rxjs';
import { fail } from '../schema/errors.js';
import { type Overlap, Relay } from './relay.js';
import { isEmpty, isSame, peek, type Snapshot } from './snapshot.js';

/** After this many renders in a row that subscribing alone has caused, the value differs every time it is read. */
const MOST_ECHOES = { atOnce: 3, late: 50 };

const ENDLESS =
  'useLive gets a new observable in each render, and each begins or answers late with a value unlike the last, so the ' +
  'renders would never end. Keep the observable with useMemo, or make it outside the component.';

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
  /** It takes another render to learn whether the component keeps its observable. */
  private needsTrial: boolean;
  private overlap: Overlap;
  /** How many renders in a row subscribing alone has caused. */
  private echoes: typeof MOST_ECHOES;
  private onChange: (() => void) | undefined;

  /** A render may be thrown away, so this keeps no subscription. */
  constructor(source: Observable<T>, predecessor: LiveStore<T> | undefined) {
    const { first, isFinal } = peek(source);
    const wasAskedFor = predecessor !== undefined && predecessor.snapshot !== predecessor.shown;
    this.relay = predecessor?.relay ?? new Relay();
    this.source = source;
    this.first = first;
    this.echoes = wasAskedFor ? { ...predecessor.echoes } : { atOnce: 0, late: 0 };
    if (this.echoes.late > MOST_ECHOES.late) fail('FEEDBACK_LOOP', ENDLESS);
    this.isRemade = wasAskedFor || predecessor?.isRemade === true;
    const isLate = this.isRemade && !isFinal && (isEmpty(first) || predecessor!.hasPlaceholder(first));
    this.needsTrial = (isLate || isEmpty(first)) && !predecessor?.isBorrowing;
    const earlier = predecessor?.snapshot;
    this.snapshot = earlier && (isLate || isSame(first, earlier)) ? earlier : first;
    // Either the data has changed, or `first` is a placeholder that equals no other. A witness tells which.
    const isInDoubt = wasAskedFor && predecessor.isRemade && this.snapshot !== earlier;
    this.overlap = isLate ? 'answers' : isInDoubt ? 'witness' : 'none';
  }

  /** The observable answers late, so the predecessor's value stands in for `first`. */
  private get isBorrowing(): boolean {
    return this.overlap === 'answers';
  }

  readonly read = (): Snapshot<T> => this.snapshot;

  /** The relay ends the subscription, once it has the next. */
  readonly subscribe = (onChange: () => void): (() => void) => {
    this.onChange = onChange;
    const first = this.relay.follow(this.source, this.overlap);
    this.relay.listener = this.receive;
    // The value may have changed between the render and now.
    const hasChanged = !isEmpty(first) && !isSame(first, this.isBorrowing ? this.first : this.snapshot);
    if (hasChanged && this.echoes.atOnce++ < MOST_ECHOES.atOnce) this.publish(first);
    else if (this.needsTrial) this.publish({ ...this.snapshot });
    else if (!this.isBorrowing) this.echoes.atOnce = 0;
    return () => {};
  };

  /** Notes a render that has reached the page. A second one shows that the component keeps its observable. */
  commit(snapshot: Snapshot<T>): void {
    if (this.shown) {
      this.isRemade = this.needsTrial = false;
      this.echoes = { atOnce: 0, late: 0 };
    } else if (this.isBorrowing) this.relay.listener = this.receive;
    this.shown = snapshot;
  }

  /** An observable that is kept was replaced because the question changed, so the borrowed value is stale. */
  returnIfKept(): void {
    if (this.isRemade || this.overlap === 'none') return;
    const wasBorrowing = this.isBorrowing;
    const answer = this.relay.keepNewest();
    this.overlap = 'none';
    if (wasBorrowing) this.publish(answer ?? this.first);
  }

  private readonly receive = (answer: Snapshot<T>, isFirst: boolean): void => {
    if (this.isRemade && isSame(answer, this.snapshot)) return;
    const { echoes } = this;
    if (isFirst) echoes.late = this.overlap === 'none' || this.relay.hasNews ? 0 : echoes.late + 1;
    this.publish(answer);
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
