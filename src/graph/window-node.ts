import type { Catalog } from '../indexes/catalog.js';
import type { Engine } from '../match/matcher.js';
import { type Plan, type Window, windowOf, windowParams } from '../query/plan.js';
import { feedReader } from '../reactive/feed.js';
import { equal } from '../schema/values.js';
import { sameSlots } from '../sets/arrays.js';
import { NO_SLOTS, type Slots } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import { Ordering } from '../storage/ordering.js';
import type { IntersectionNode } from './intersection-node.js';
import { Node } from './node.js';
import { Ranking } from './ranking.js';

/** A stretch of a node's rows in order. As a set it feeds counts and diffs like any other node. */
export class WindowNode extends Node {
  readonly kind = 'window';
  /** In order. A change replaces the array. */
  slots: Slots = NO_SLOTS;
  private readonly source: IntersectionNode;
  private readonly currentWindow: () => Window;
  private window: Window | undefined = undefined;
  private ranking: Ranking | undefined = undefined;
  private ranked: Slots | undefined = undefined;

  constructor(engine: Engine, source: IntersectionNode, plan: Plan) {
    super(engine, [source]);
    const read = feedReader(windowParams(plan), (param) => this.feed(param));
    this.source = source;
    this.currentWindow = () => windowOf(plan, read);
  }

  protected refresh(catalog: Catalog, isFresh: boolean): void {
    const window = this.currentWindow();
    const { order, offset, limit } = window;
    if (isFresh) this.slots = NO_SLOTS;
    if (isFresh || !equal(order, this.window!.order)) {
      this.ranking = new Ranking(catalog, this.source, new Ordering(catalog.store, order));
    }
    const ranked = this.ranking!.first(offset + limit);
    if (isFresh || ranked !== this.ranked || !equal(window, this.window)) {
      const end = Math.min(offset + limit, ranked.length);
      const slots =
        offset === 0 && limit >= ranked.length ? ranked : copyOf(ranked, Math.min(offset, end), end);
      const isSame = sameSlots(slots, this.slots);
      const set = this.begin();
      if (!isSame) set.toggleSlots([this.slots, slots]);
      this.end();
      if (!isSame) {
        this.slots = slots;
        // A change of order alone leaves no delta.
        if (set.changes === 0) this.version++;
      }
    }
    this.ranked = ranked;
    this.window = window;
  }
}
