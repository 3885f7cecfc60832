import { type Compare, grown } from '../sets/arrays.js';

/** The groups that have rows. They keep the order that they were last sorted into, which makes the next sort cheap. */
export class Lineup {
  private readonly groups: number[] = [];
  private isListed: Uint8Array = new Uint8Array(0);

  /** Largest count first. It sorts by insertion, which takes one pass when little has moved, and hands over when much has. */
  sorted(listed: Int32Array, counts: Int32Array, compare: Compare): readonly number[] {
    this.update(listed);
    const { groups } = this;
    let budget = 16 * groups.length;
    for (let i = 1; i < groups.length; i++) {
      const group = groups[i];
      const count = counts[group];
      let at = i;
      for (; at > 0; at--) {
        const ahead = groups[at - 1];
        if (counts[ahead] > count || (counts[ahead] === count && compare(ahead, group) < 0)) break;
        groups[at] = ahead;
      }
      groups[at] = group;
      if ((budget -= i - at) < 0) return groups.sort(compare);
    }
    return groups;
  }

  private update(counts: Int32Array): void {
    const { groups } = this;
    const isListed = (this.isListed = grown(this.isListed, counts.length));
    let kept = 0;
    for (let i = 0; i < groups.length; i++) {
      const group = groups[i];
      if (counts[group] > 0) groups[kept++] = group;
      else isListed[group] = 0;
    }
    if (kept < groups.length) groups.length = kept;
    for (let group = 0; group < counts.length; group++) {
      if (counts[group] === 0 || isListed[group]) continue;
      isListed[group] = 1;
      groups.push(group);
    }
  }
}
