import type { Observable, Subscription } from 'rxjs';
import { open, type Snapshot } from './snapshot.js';

interface Leg<T> {
  subscription?: Subscription;
  /** The latest that came after the call of `subscribe`. */
  answer?: Snapshot<T>;
}

/** Which older subscriptions stay beside a new one: those that may yet answer for it, or only one that shows news. */
export type Overlap = 'answers' | 'witness' | 'none';

/**
 * The subscriptions of one `useLive`. Where each render makes a new observable that answers late, they overlap, or
 * frequent renders would cancel every answer. It then holds three at most: the last that has answered, the oldest
 * that has not, and the newest.
 */
export class Relay<T> {
  listener: ((answer: Snapshot<T>, isFirst: boolean) => void) | undefined;
  /** Whether an older subscription has answered again since the newest began, which shows that the data changed. */
  hasNews = false;
  private legs: Leg<T>[] = [];

  /** Returns what `source` emits at once. */
  follow(source: Observable<T>, overlap: Overlap): Snapshot<T> {
    const leg: Leg<T> = {};
    const { first, subscription } = open(source, (answer) => this.receive(leg, answer));
    leg.subscription = subscription;
    const silent = this.legs.filter(({ answer }) => !answer);
    // Only now, so that a table keeps the nodes that the old query and the new one share.
    this.drop({ answers: silent.slice(1), witness: silent, none: this.legs }[overlap]);
    this.legs.push(leg);
    this.hasNews = false;
    return first;
  }

  /** Ends the overlap, and returns the newest subscription's answer. */
  keepNewest(): Snapshot<T> | undefined {
    this.drop(this.legs.slice(0, -1));
    return this.legs[0]?.answer;
  }

  readonly close = (): void => this.drop(this.legs);

  private receive(leg: Leg<T>, answer: Snapshot<T>): void {
    const isFirst = !leg.answer;
    if (isFirst || leg === this.legs.at(-1)) {
      leg.answer = answer;
      this.drop(this.legs.slice(0, this.legs.indexOf(leg)));
      this.listener!(answer, isFirst);
    } else this.hasNews = true;
  }

  private drop(legs: readonly Leg<T>[]): void {
    this.legs = this.legs.filter((leg) => !legs.includes(leg));
    for (const { subscription } of legs) subscription!.unsubscribe();
  }
}
