import type { Compare } from '../sets/arrays.js';
import { NO_SLOTS } from '../sets/bits.js';
import { copyOf, newInts } from '../sets/pool.js';
import { sortByIntegers } from '../sets/radix-sort.js';
import { Roster } from './roster.js';

/** Lines groups up by count, the largest first, and then by value. The last order is the start for the next. */
export class Lineup {
  private readonly roster: Roster;
  /** Each group's place on the roster, which settles ties without comparing values. */
  private ranks: Int32Array = NO_SLOTS;
  private order: Int32Array = NO_SLOTS;

  constructor(byValue: Compare) {
    this.roster = new Roster(byValue);
  }

  /** Every group that has ever had rows in `listed`; `counts` must cover them. The list is valid until the next call. */
  sorted(listed: Int32Array, counts: Int32Array): Int32Array {
    const { groups } = this.roster;
    if (this.roster.meet(listed)) {
      const ranks = (this.ranks = newInts(counts.length));
      for (let i = 0; i < groups.length; i++) ranks[groups[i]] = i;
    } else if (this.mend(counts)) return this.order;
    const keys = newInts(groups.length);
    for (let i = 0; i < keys.length; i++) keys[i] = -counts[groups[i]];
    return (this.order = sortByIntegers(copyOf(groups), keys, 1));
  }

  /** Sorts by insertion, which takes one pass when little has moved. It gives up when much has. */
  private mend(counts: Int32Array): boolean {
    const { order, ranks } = this;
    let budget = 8 * order.length;
    for (let i = 1; i < order.length; i++) {
      const group = order[i];
      const count = counts[group];
      const rank = ranks[group];
      let at = i;
      for (; at > 0; at--) {
        const ahead = order[at - 1];
        if ((counts[ahead] - count || rank - ranks[ahead]) > 0) break;
        order[at] = ahead;
      }
      order[at] = group;
      if ((budget -= i - at) < 0) return false;
    }
    return true;
  }
}
