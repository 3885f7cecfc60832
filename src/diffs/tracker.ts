import { Cursor, type Node } from '../graph/node.js';
import { WindowNode } from '../graph/window-node.js';
import { type Plan, type SortKey, windowOf } from '../query/plan.js';
import type { ParamReader } from '../reactive/param.js';
import { equal } from '../schema/values.js';
import { Ordering } from '../storage/ordering.js';
import { Projection } from '../storage/projection.js';
import type { Snapshot } from './snapshot.js';
import { Timeline } from './timeline.js';
import { Transition } from './transition.js';

/** Takes snapshots of a node for one subscriber, across writes and compactions. */
export class Tracker {
  private readonly cursor: Cursor;
  private readonly plan: Plan;
  private readonly read: ParamReader;
  private timeline: Timeline | undefined = undefined;
  private order: readonly SortKey[] = [];
  private last: Snapshot | undefined = undefined;

  constructor(node: Node, plan: Plan, read: ParamReader) {
    this.cursor = new Cursor(node);
    this.plan = plan;
    this.read = read;
  }

  /** What has happened since the last call, if anything. It need not be visible. */
  advance(): Transition | undefined {
    const change = this.cursor.advance();
    const { node } = this.cursor;
    const { store } = node.engine.catalog;
    const order = this.plan.order.length > 0 ? windowOf(this.plan, this.read).order : this.order;
    const before = this.last;
    const same = before?.projection.store === store ? before : undefined;
    const isSameOrder = same && equal(order, this.order);
    if (change === 'none' && isSameOrder) return undefined;

    if (!same) this.timeline = new Timeline(node.set);
    const step = same && this.timeline!.advance(node.set, change === 'delta');
    this.order = order;
    this.last = {
      projection: same?.projection ?? Projection.of(store, this.plan.select),
      ordering: isSameOrder ? same.ordering : new Ordering(store, order),
      moment: this.timeline!.now,
      size: step ? same.size + step.added - step.removed : node.set.size,
      slotCount: store.length,
      window: node instanceof WindowNode ? node.slots : undefined,
    };
    return new Transition(before, this.last, step);
  }
}
