import { grown } from '../sets/arrays.js';

/** The groups that have rows. They keep the order that they were last sorted into, which makes the next sort cheap. */
export class Lineup {
  private readonly groups: number[] = [];
  private isListed: Uint8Array = new Uint8Array(0);
  /** Whether the last update added a group. */
  hasGrown = false;

  /** The caller may sort the list in place. */
  update(counts: Int32Array): number[] {
    const { groups } = this;
    const isListed = (this.isListed = grown(this.isListed, counts.length));
    let kept = 0;
    for (const group of groups) {
      if (counts[group] > 0) groups[kept++] = group;
      else isListed[group] = 0;
    }
    groups.length = kept;
    for (let group = 0; group < counts.length; group++) {
      if (counts[group] === 0 || isListed[group]) continue;
      isListed[group] = 1;
      groups.push(group);
    }
    this.hasGrown = groups.length > kept;
    return groups;
  }
}
