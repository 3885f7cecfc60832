import { IntersectionNode } from '../graph/intersection-node.js';
import { Cursor, type Node } from '../graph/node.js';
import type { Grouping } from './grouping.js';
import type { Measure } from './measure.js';
import { Sweep } from './sweep.js';
import { Totals } from './totals.js';

/** Group counts of some rows, and the measures that were given with them. */
export interface Tally {
  /** Brings it up to date, and says whether it may have changed. Call it before each read. */
  refresh(): boolean;
  /** A group beyond the end has no rows. */
  readonly counts: Int32Array;
}

/** Follows a node by its deltas or, during a gesture, by a sweep that leaves the node unpulled. */
export class LiveTally implements Tally {
  counts: Int32Array;
  private readonly cursor: Cursor;
  private readonly totals: Totals;
  private sweep: Sweep | undefined = undefined;

  constructor(node: Node, grouping: Grouping, measures?: readonly Measure[]) {
    this.cursor = new Cursor(node);
    this.totals = new Totals(grouping, measures);
    this.counts = new Int32Array(0);
  }

  refresh(): boolean {
    const { totals, cursor } = this;
    const { node } = cursor;
    const gesture =
      node instanceof IntersectionNode && totals.measures.length === 0 ? node.gesture() : undefined;
    if (gesture !== this.sweep?.gesture) this.sweep = undefined;
    const swept = this.sweep?.counts();
    if (swept) {
      this.counts = swept;
      return true;
    }

    const change = cursor.advance();
    if (change === 'whole') totals.recount(node.set);
    else if (change === 'delta') totals.follow(node.set);
    const mayHaveChanged = change !== 'none' || this.counts !== totals.counts;
    this.counts = totals.counts;
    if (gesture) (this.sweep ??= new Sweep(gesture, totals.grouping)).adopt(totals.counts);
    return mayHaveChanged;
  }
}
