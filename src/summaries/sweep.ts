import type { Gesture } from '../graph/gesture.js';
import { cutCountFor } from '../indexes/sorted-index.js';
import { eachDifference, type Spans, total, type Totaller } from '../indexes/spans.js';
import type { Matcher } from '../match/matcher.js';
import { copyOf } from '../sets/pool.js';
import { type Grouping, ONE_GROUP } from './grouping.js';
import { PrefixSums } from './prefix-sums.js';
import { Totals } from './totals.js';

/** A gesture earns prefix sums by lasting this many moves, or half as many if they are long. */
const PROVEN = 6;
/** The sums then take this many steps to build, or fewer if the steps are large. */
const SLICES = 16;
/** Testing one row in so many against the other operands costs as much as running the graph. */
const GRAPH_PRICE = 12;

const NO_CUTS = [0];

/**
 * Group counts during a gesture, straight from the moving control's index. At first a step counts the rows between
 * the old ends and the new. Meanwhile prefix sums are built in slices, and once they are whole a step takes two
 * lookups and the few rows at the edges, however large the table.
 */
export class Sweep {
  readonly gesture: Gesture;
  private readonly totals: Totals;
  private sums: PrefixSums | undefined = undefined;
  /** Where the control stood when `totals` were counted. */
  private spans: Spans;
  private matcher: Matcher;
  private work = 0;

  constructor(gesture: Gesture, grouping: Grouping) {
    this.gesture = gesture;
    this.totals = new Totals(grouping);
    this.spans = gesture.spans;
    this.matcher = gesture.matcher;
  }

  /** Takes over the counts of the gesture as it stands. */
  adopt(counts: Int32Array): void {
    this.totals.counts = copyOf(counts);
    ({ spans: this.spans, matcher: this.matcher } = this.gesture);
  }

  /** The counts after a move. Where the graph finds them sooner it gives none, and must then `adopt` those. */
  counts(): Int32Array | undefined {
    const { gesture, totals } = this;
    const { spans, matcher, index } = gesture;
    this.work = 0;
    eachDifference(this.spans, spans, this.estimate.rows);
    const travelled = this.work;
    const isProven = gesture.moves >= (travelled > index.covered / 8 ? PROVEN / 2 : PROVEN);
    if (isProven && !this.sums?.isWhole) this.buildSums(travelled);
    const cuts = this.sums?.isWhole ? this.sums.cuts : NO_CUTS;
    const priceOfCuts = totals.counts.length >> 2;
    this.work = 0;
    total(spans, cuts, priceOfCuts, this.estimate);
    if (Math.min(travelled, this.work) > index.covered / GRAPH_PRICE && !gesture.isRestEverything)
      return undefined;

    if (travelled < this.work) {
      eachDifference(this.spans, spans, this.count.rows);
      totals.update(gesture.tail(this.matcher), -1);
    } else {
      totals.counts.fill(0);
      total(spans, cuts, priceOfCuts, this.count);
    }
    totals.update(gesture.tail(matcher), 1);
    this.spans = spans;
    this.matcher = matcher;
    return totals.counts;
  }

  private readonly estimate: Totaller = { rows: (from, to) => (this.work += to - from), between() {} };

  private readonly count: Totaller = {
    rows: (from, to, sign) => this.gesture.eachBetween(from, to, (slots) => this.totals.update(slots, sign)),
    between: (fromCut, toCut) => this.sums!.addTo(this.totals, fromCut, toCut),
  };

  private buildSums(travelled: number): void {
    const { gesture } = this;
    const { grouping } = this.totals;
    const { covered } = gesture.index;
    // With no rows to leave out, a plain count is the length of the spans already.
    if (grouping === ONE_GROUP && gesture.isRestEverything) return;
    const rowsAtEdges = (gesture.spans.length * covered) / cutCountFor(covered) / 4;
    if (!this.sums && (travelled < rowsAtEdges / 2 || grouping.size > covered / 64)) return;
    (this.sums ??= new PrefixSums(gesture, grouping)).extend(Math.max(1 / SLICES, (2 * travelled) / covered));
  }
}
