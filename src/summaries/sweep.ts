import type { Gesture } from '../graph/gesture.js';
import { total } from '../indexes/spans.js';
import type { Grouping } from './grouping.js';
import { Totals } from './totals.js';

/** The sums take this many steps of a gesture to build, or fewer if its steps are large. */
const SLICES = 32;
/** Steps that pass over fewer rows than this share of a cut gain nothing from the sums. */
const WORTHWHILE = 0.25;

/**
 * Prefix sums for one gesture: each group's count of the rows before each of many cuts through the moving
 * control's index. A step is then two lookups and the few rows at the edges, however large the table.
 */
export class Sweep {
  readonly gesture: Gesture;
  private readonly cuts: readonly number[];
  private readonly sums: Int32Array[] = [];
  private readonly totals: Totals;
  private position = 0;

  constructor(gesture: Gesture, grouping: Grouping) {
    const { index } = gesture;
    this.gesture = gesture;
    this.cuts = index.cuts(Math.min(index.covered >> 5, Math.max(512, index.covered >> 11)));
    this.totals = new Totals(grouping);
  }

  /** This step's counts. Until the sums are whole it builds a slice of them, and gives `undefined`. */
  counts(): Int32Array | undefined {
    if (this.sums.length < this.cuts.length) {
      this.buildSlice();
      return undefined;
    }
    const { gesture, sums, totals } = this;
    totals.counts.fill(0);
    total(gesture.spans, this.cuts, totals.counts.length >> 2, {
      rows: (from, to, sign) => gesture.eachBetween(from, to, (slots) => totals.update(slots, sign)),
      between(fromCut, toCut) {
        const [{ counts }, before, upTo] = [totals, sums[fromCut], sums[toCut]];
        for (let group = 0; group < upTo.length; group++) counts[group] += upTo[group];
        for (let group = 0; group < before.length; group++) counts[group] -= before[group];
      },
    });
    totals.update(gesture.tail(), 1);
    return totals.counts;
  }

  private buildSlice(): void {
    const { gesture, cuts, sums, totals } = this;
    const { covered } = gesture.index;
    // With very many groups the sums would outweigh the table.
    const isTooLarge = totals.grouping.size * cuts.length > Math.max(2 ** 19, covered);
    if (isTooLarge || gesture.travelled * cuts.length < WORTHWHILE * covered) return;

    const end = Math.min(covered, this.position + Math.max(Math.ceil(covered / SLICES), gesture.travelled));
    while (sums.length < cuts.length) {
      const cut = cuts[sums.length];
      gesture.eachBetween(this.position, Math.min(cut, end), (slots) => totals.update(slots, 1));
      this.position = Math.min(cut, end);
      if (cut > end) return;
      sums.push(totals.counts.slice());
    }
  }
}
