import { findEarly } from '../match/find.js';
import { EVERYTHING } from '../match/compile.js';
import { isWalkable, walkIndex } from '../match/walk.js';
import type { Catalog } from '../indexes/catalog.js';
import { filterSlots, mergeSorted, withoutSorted } from '../sets/arrays.js';
import type { Matcher, Spanned } from '../match/matcher.js';
import { type Bits, has, NO_SLOTS, type Slots, slotsOf } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import type { Ordering } from '../storage/ordering.js';
import type { Gesture } from './gesture.js';
import type { IntersectionNode } from './intersection-node.js';
import { Leaders } from './leaders.js';
import { Cursor } from './node.js';

/** After a walk has failed, this many steps go by deltas before another is tried. */
const PATIENCE = 16;

/** The first rows of a node in one order, with some to spare, so that most removals need no search for more. */
export class Ranking {
  readonly ordering: Ordering;
  private readonly catalog: Catalog;
  private readonly node: IntersectionNode;
  private readonly cursor: Cursor;
  private ranked: Slots = NO_SLOTS;
  /** Whether `ranked` is the whole node. */
  private isComplete = false;
  private waiting = 0;
  private leaders: Leaders | undefined = undefined;

  constructor(catalog: Catalog, node: IntersectionNode, ordering: Ordering) {
    this.catalog = catalog;
    this.node = node;
    this.cursor = new Cursor(node);
    this.ordering = ordering;
  }

  /** At least the first `count` rows, or all. The same array means that nothing has changed. */
  first(count: number): Slots {
    const gesture = --this.waiting < 0 ? this.node.gesture() : undefined;
    if (gesture && gesture.moves > 1) {
      const walked =
        this.lead(gesture, count) ??
        this.walk(count, gesture.rest, gesture.matcher, true, this.node.bounds());
      if (walked) return walked;
      this.waiting = PATIENCE;
    }

    if (!gesture) this.leaders = undefined;
    const change = this.cursor.advance();
    const { set } = this.node;
    const spare = 2 * count + 32;
    // A delta that is large beside the result, or beside a search for the first rows, is not worth following.
    const largestDelta = (): number => Math.max(256, Math.min(set.size, spare + set.wordCount) >> 2);
    const isSmall = change === 'delta' && set.added + set.removed < largestDelta();
    if (isSmall) this.applyDelta(spare);
    if ((change !== 'none' && !isSmall) || (this.ranked.length < count && !this.isComplete))
      this.refill(spare);
    return this.ranked;
  }

  private refill(count: number): void {
    const { ordering, node } = this;
    const { bits, wordCount } = node.set;
    const found =
      ordering.keys.length === 0
        ? findEarly(this.catalog.store, EVERYTHING, count, bits)
        : this.walk(count, bits, EVERYTHING, node.feeds.length > 0, node.bounds());
    this.ranked = found ?? ordering.first(slotsOf(bits, 0, wordCount), count);
    this.isComplete = this.ranked.length < count;
  }

  /** Worth its set-up once the gesture has lasted, unless the control is on the sort column and so bounds a walk. */
  private lead(gesture: Gesture, count: number): Slots | undefined {
    if (gesture.moves < 4 || count > 1024 || gesture.index.vector === this.ordering.keys[0]?.column.vector)
      return undefined;
    if (this.leaders?.gesture !== gesture) {
      const bounds = this.node.bounds().filter((bound) => bound !== gesture.matcher.spanned);
      const most = 4096 + (gesture.store.length >> 8);
      this.leaders = new Leaders(gesture, (wanted) =>
        wanted > most ? undefined : this.walk(wanted, gesture.rest, EVERYTHING, true, bounds),
      );
    }
    return this.leaders.first(count);
  }

  private walk(
    count: number,
    within: Bits,
    matcher: Matcher,
    isControlled: boolean,
    bounds: (Spanned | undefined)[],
  ): Slots | undefined {
    const { ordering, catalog } = this;
    if (!isWalkable(ordering) || count > catalog.store.length >> 4) return undefined;
    const sorted = catalog.sorted(ordering.keys[0].field);
    const index = isControlled ? sorted.forControl() : sorted.forRead();
    return index && walkIndex(catalog.store, index, ordering, count, within, matcher, bounds);
  }

  private applyDelta(spare: number): void {
    const { ordering, isComplete } = this;
    const { set } = this.node;
    // A dead slot still compares, so the last row marks how far `ranked` is right even if it has just left.
    const last = this.ranked[this.ranked.length - 1];
    const within = (sign: 1 | -1): Slots => {
      const slots: number[] = [];
      set.eachChanged(sign, (changed) => {
        for (let i = 0; i < changed.length; i++) {
          if (isComplete || (last !== undefined && ordering.compare(changed[i], last) <= 0))
            slots.push(changed[i]);
        }
      });
      return slots.length > 0 ? ordering.sort(copyOf(slots)) : NO_SLOTS;
    };
    const kept =
      set.removed * 16 > this.ranked.length
        ? filterSlots(this.ranked, (slot) => has(set.bits, slot))
        : withoutSorted(this.ranked, within(-1), ordering.compare);
    this.ranked = mergeSorted(kept, within(1), ordering.compare);
    if (this.ranked.length > 2 * spare) {
      this.ranked = this.ranked.slice(0, spare);
      this.isComplete = false;
    }
  }
}
