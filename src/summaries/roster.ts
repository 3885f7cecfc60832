import { type Compare, grown, mergeSorted } from '../sets/arrays.js';
import { NO_SLOTS } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';

/** Every group that has had rows, in the order of their values, so that one coming back needs no sort. */
export class Roster {
  groups: Int32Array = NO_SLOTS;
  private readonly compare: Compare;
  private isKnown: Uint8Array = new Uint8Array(0);

  constructor(compare: Compare) {
    this.compare = compare;
  }

  /** Takes in the groups that have rows for the first time, and says whether there were any. */
  meet(counts: Int32Array, onNew?: (group: number) => void): boolean {
    const isKnown = (this.isKnown = grown(this.isKnown, counts.length));
    const met: number[] = [];
    for (let group = 0; group < counts.length; group++) {
      if (isKnown[group] === 1 || counts[group] === 0) continue;
      onNew?.(group);
      isKnown[group] = 1;
      met.push(group);
    }
    if (met.length === 0) return false;
    this.groups = mergeSorted(this.groups, copyOf(met.sort(this.compare)), this.compare);
    return true;
  }
}
