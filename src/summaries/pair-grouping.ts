import { grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { Dictionary } from '../storage/dictionary.js';
import type { Assignment, Grouping } from './grouping.js';

/** More than the groups of any one grouping, and small enough that two of them fit in a double. */
const BASE = 2 ** 26;

/** A group for each pair of groups of two other groupings that occurs. Group 0 is not used. */
export class PairGrouping implements Grouping {
  private readonly outer: Grouping;
  private readonly inner: Grouping;
  private readonly pairs = new Dictionary();
  private outerGroups: Int32Array = new Int32Array(0);

  constructor(outer: Grouping, inner: Grouping) {
    this.outer = outer;
    this.inner = inner;
  }

  get size(): number {
    return this.pairs.size;
  }

  partsOf(group: number): [outer: number, inner: number] {
    const pair = this.pairs.values[group] as number;
    return [Math.floor(pair / BASE), pair % BASE];
  }

  assign(rows: Slots): Assignment {
    const first = this.outer.assign(rows);
    const outerGroups = (this.outerGroups = grown(this.outerGroups, first.slots.length));
    outerGroups.set(first.groups.subarray(0, first.slots.length));
    const { slots, groups, sources } = this.inner.assign(first.slots);
    for (let i = 0; i < slots.length; i++) {
      groups[i] = this.pairs.intern(outerGroups[sources ? sources[i] : i] * BASE + groups[i]);
    }
    return { slots, groups };
  }
}
