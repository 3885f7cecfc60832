import { type Compare, grown } from '../sets/arrays.js';

/** Every group that has had rows, in the order of their values, so that one coming back needs no sort. */
export class Roster {
  readonly groups: number[] = [];
  private readonly compare: Compare;
  private isKnown: Uint8Array = new Uint8Array(0);

  constructor(compare: Compare) {
    this.compare = compare;
  }

  /** Takes in the groups that have rows for the first time, and says whether there were any. */
  meet(counts: Int32Array, onNew?: (group: number) => void): boolean {
    const { groups } = this;
    const isKnown = (this.isKnown = grown(this.isKnown, counts.length));
    const met = groups.length;
    for (let group = 0; group < counts.length; group++) {
      if (isKnown[group] === 1 || counts[group] === 0) continue;
      onNew?.(group);
      isKnown[group] = 1;
      groups.push(group);
    }
    if (groups.length === met) return false;
    groups.sort(this.compare);
    return true;
  }
}
