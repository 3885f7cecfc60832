import { type Compare, filterSlots, grown } from '../sets/arrays.js';
import { NO_SLOTS } from '../sets/bits.js';
import { newInts } from '../sets/pool.js';
import { sortByIntegers } from '../sets/radix-sort.js';
import { Roster } from './roster.js';

/** Lines groups up by count, the largest first, and then by value. The last order is the start for the next. */
export class Lineup {
  private readonly roster: Roster;
  /** Each group's place on the roster, which settles ties without comparing values. */
  private ranks: Int32Array = NO_SLOTS;
  private order: Int32Array = NO_SLOTS;
  private length = 0;
  private isListed: Uint8Array = new Uint8Array(0);

  constructor(byValue: Compare) {
    this.roster = new Roster(byValue);
  }

  /** The groups that have rows in `listed`, which `counts` must cover. The list is valid until the next call. */
  sorted(listed: Int32Array, counts: Int32Array): Int32Array {
    const { roster } = this;
    if (this.relist(listed) && roster.meet(listed)) {
      const ranks = (this.ranks = grown(this.ranks, listed.length));
      for (let i = 0; i < roster.groups.length; i++) ranks[roster.groups[i]] = i;
    }
    const order = this.order.subarray(0, this.length);
    if (!this.mend(order, counts)) {
      const groups = filterSlots(roster.groups, (group) => listed[group] > 0);
      const keys = newInts(groups.length);
      for (let i = 0; i < keys.length; i++) keys[i] = -counts[groups[i]];
      order.set(sortByIntegers(groups, keys, 1));
    }
    return order;
  }

  /** Drops the groups that have gone and appends those that have come. Says whether any came. */
  private relist(listed: Int32Array): boolean {
    const order = (this.order = grown(this.order, listed.length));
    const isListed = (this.isListed = grown(this.isListed, listed.length));
    let length = 0;
    for (let i = 0; i < this.length; i++) {
      if (listed[order[i]] > 0) order[length++] = order[i];
      else isListed[order[i]] = 0;
    }
    const kept = length;
    for (let group = 0; group < listed.length; group++) {
      if (listed[group] === 0 || isListed[group] === 1) continue;
      isListed[group] = 1;
      order[length++] = group;
    }
    return (this.length = length) > kept;
  }

  /** Sorts by insertion, which takes one pass when little has moved. It gives up when much has. */
  private mend(order: Int32Array, counts: Int32Array): boolean {
    const { ranks } = this;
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
