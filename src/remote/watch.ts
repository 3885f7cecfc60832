import type { Subscriber } from 'rxjs';
import type { Plan } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import { allReady, type Feed } from '../reactive/feed.js';
import type { Param, ParamReader } from '../reactive/param.js';
import { compute, deliver } from '../reactive/scheduler.js';
import { UNCHANGED } from '../summaries/scope.js';
import type { News } from './driver.js';
import type { Inputs, SharedInput } from './inputs.js';
import { type Presenter, presenterOf } from './presenter.js';

/** Whoever asks the back end on behalf of subscriptions. */
export interface Asker {
  readonly inputs: Inputs;
  ask(watch: Watch): void;
  drop(watch: Watch): void;
}

let nextId = 0;

/** One subscription to a live read of a remote table. Make it within a hold. */
export class Watch {
  readonly id: number = nextId++;
  readonly plan: Plan;
  readonly read: Read;
  readonly inputs: ReadonlyMap<Param<unknown>, SharedInput>;
  /** Whether every input has a value. Once true, it stays so until the subscription ends. */
  private isReady = false;
  private isClosed = false;
  private readonly asker: Asker;
  private readonly subscriber: Subscriber<unknown>;
  private readonly feeds: readonly Feed[];
  private readonly leave: () => void;
  private readonly present: Presenter;

  constructor(asker: Asker, plan: Plan, read: Read, subscriber: Subscriber<unknown>) {
    const mark = (): void => compute(() => this.review());
    const { inputs, leave } = asker.inputs.join(plan, read, mark);
    this.plan = plan;
    this.read = read;
    this.inputs = inputs;
    this.asker = asker;
    this.subscriber = subscriber;
    this.feeds = Array.from(inputs.values(), ({ feed }) => feed);
    this.leave = leave;
    this.present = presenterOf(plan.backend.fields, read);
    mark();
  }

  readonly current: ParamReader = <T>(param: Param<T>) =>
    param.stream ? (this.inputs.get(param)!.feed.value as T) : param.value;

  /** Call it within a hold. */
  hear(news: News): void {
    if (this.isClosed) return;
    const { subscriber } = this;
    if (news.kind === 'complete' || news.kind === 'error') {
      // Letting go now, before any subscriber hears, gives a `retry` new subscriptions to its inputs.
      this.close();
      return deliver(subscriber, () =>
        news.kind === 'error' ? subscriber.error(news.error) : subscriber.complete(),
      );
    }
    try {
      const value = this.present(news.kind === 'diff' ? news.diff : news.figures);
      if (value !== UNCHANGED) deliver(subscriber, () => subscriber.next(value));
    } catch (error) {
      this.hear({ kind: 'error', error });
    }
  }

  /** Has the back end asked again, as its rows may have changed. */
  refresh(): void {
    if (this.isReady && !this.isClosed) this.asker.ask(this);
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.leave();
    this.asker.drop(this);
  }

  private review(): void {
    if (this.isClosed) return;
    try {
      this.isReady = allReady(this.feeds);
      this.refresh();
    } catch (error) {
      this.hear({ kind: 'error', error });
    }
  }
}
