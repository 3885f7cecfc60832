import type { Subscriber, Subscription } from 'rxjs';
import type { Plan } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import { hold } from '../reactive/scheduler.js';
import type { Answer, Driver, News } from './driver.js';
import { Inputs } from './inputs.js';
import { type Asker, Watch } from './watch.js';

/**
 * Keeps a table's subscriptions current. A *round* asks about all those that are due and delivers the answers as
 * one step. One round is in flight and at most one waits; that one reads the inputs only as it starts. So a fast
 * drag builds no backlog, and answers cannot overtake each other.
 */
export class Rounds implements Asker {
  readonly inputs: Inputs = new Inputs();
  private readonly driver: Driver;
  private readonly watches = new Set<Watch>();
  private readonly due = new Set<Watch>();
  private closed: Watch[] = [];
  private changes: Subscription | undefined;
  private latest: Promise<void> = Promise.resolve();
  private isWaiting = false;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  open(plan: Plan, read: Read, subscriber: Subscriber<unknown>): void {
    hold(() => {
      const watch = new Watch(this, plan, read, subscriber);
      this.watches.add(watch);
      this.changes ??= this.driver.changes$.subscribe({
        next: () => this.watches.forEach((each) => each.refresh()),
        error: (error: unknown) => this.tellAll({ kind: 'error', error }),
      });
      // The changes may have failed at once, before there was a subscription to let go of.
      if (this.watches.size === 0) this.changes = undefined;
      subscriber.add(() => watch.close());
      const linked$ = this.driver.linkedChanges$?.(plan);
      subscriber.add(
        linked$?.subscribe({
          next: () => watch.refresh(),
          error: (error: unknown) => hold(() => watch.hear({ kind: 'error', error })),
        }),
      );
    }, subscriber);
  }

  ask(watch: Watch): void {
    this.due.add(watch);
    this.request();
  }

  drop(watch: Watch): void {
    this.watches.delete(watch);
    this.due.delete(watch);
    this.closed.push(watch);
    this.request();
    if (this.watches.size > 0) return;
    this.changes?.unsubscribe();
    this.changes = undefined;
  }

  /** Resolves once the subscriptions that are due now have heard. It never rejects. */
  settled(): Promise<void> {
    return this.latest;
  }

  tellAll(news: News): void {
    hold(() => this.watches.forEach((watch) => watch.hear(news)));
  }

  private request(): void {
    if (!this.isWaiting) this.latest = this.latest.then(() => this.run());
    this.isWaiting = true;
  }

  private async run(): Promise<void> {
    const [due, closed] = [[...this.due], this.closed];
    this.isWaiting = false;
    this.due.clear();
    this.closed = [];
    if (due.length + closed.length === 0) return;
    let answers: Answer[];
    try {
      answers = await this.driver.round(due, closed);
    } catch (error) {
      answers = due.map((watch) => [watch, { kind: 'error', error }]);
    }
    hold(() => answers.forEach(([watch, news]) => watch.hear(news)));
  }
}
