import type { Subscriber } from 'rxjs';
import { type GraphEngine, Lease } from '../graph/graph.js';
import type { Dependent } from '../graph/node.js';
import { type Plan, windowParams } from '../query/plan.js';
import { type Read, readParams } from '../query/reads.js';
import { allReady, Feed, feedReader } from '../reactive/feed.js';
import { compute, deliver } from '../reactive/scheduler.js';
import { UNCHANGED, type View } from '../summaries/scope.js';
import { liveView } from './live-view.js';

/** One subscription to a live read. Make it within a hold. */
export class Output implements Dependent {
  private readonly subscriber: Subscriber<unknown>;
  private readonly lease = new Lease();
  private readonly feeds: Feed[] = [];
  private readonly next: View;
  private state: 'idle' | 'due' | 'closed' = 'idle';

  constructor(engine: GraphEngine, plan: Plan, read: Read, subscriber: Subscriber<unknown>) {
    const { lease, feeds } = this;
    this.subscriber = subscriber;
    subscriber.add(() => this.close());
    const readParam = feedReader([...windowParams(plan), ...readParams(read)], (param) => {
      const feed = new Feed(param, () => this.mark());
      lease.onRelease(() => feed.close());
      feeds.push(feed);
      return feed;
    });
    const { node, next } = liveView(engine, lease, plan, read, readParam);
    this.next = next;
    feeds.push(...node.feeds);
    node.dependents.add(this);
    lease.onRelease(() => node.dependents.delete(this));
    // Subscribing to an input may already have ended this subscription, as with `takeUntil`.
    if (subscriber.closed) this.close();
    this.mark();
  }

  mark(): void {
    if (this.state !== 'idle') return;
    this.state = 'due';
    compute(this.run);
  }

  /** Completes the subscriber, after any result that is due. */
  complete(): void {
    this.mark();
    compute(() => {
      this.close();
      deliver(this.subscriber, () => this.subscriber.complete());
    });
  }

  private close(): void {
    this.state = 'closed';
    this.lease.release();
  }

  private readonly run = (): void => {
    if (this.state !== 'due') return;
    this.state = 'idle';
    const { subscriber } = this;
    try {
      const result = allReady(this.feeds) ? this.next() : UNCHANGED;
      if (result !== UNCHANGED) deliver(subscriber, () => subscriber.next(result));
    } catch (error) {
      // Letting go now, before any subscriber hears, gives a `retry` new nodes and new subscriptions.
      this.close();
      deliver(subscriber, () => subscriber.error(error));
    }
  };
}
