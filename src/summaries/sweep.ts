import type { Gesture } from '../graph/gesture.js';
import { Buckets } from '../indexes/buckets.js';
import {
  eachDifference,
  lengthOf,
  type Spans,
  symmetricDifference,
  total,
  type Totaller,
} from '../indexes/spans.js';
import type { Matcher } from '../match/matcher.js';
import { type Grouping, ONE_GROUP } from './grouping.js';
import { PrefixSums } from './prefix-sums.js';
import { Totals } from './totals.js';

/** A gesture earns prefix sums by lasting this many moves. */
const PROVEN = 3;
/** The sums then take this many steps to build, or fewer if the steps are large. */
const SLICES = 16;

/**
 * Group counts during a gesture, straight from the moving control's index. At first a step counts the rows between
 * the old ends and the new. Meanwhile prefix sums are built in slices, and once they are whole a step takes two
 * lookups and the few rows at the edges, however large the table.
 */
export class Sweep {
  readonly gesture: Gesture;
  private readonly totals: Totals;
  private sums: PrefixSums | undefined;
  /** Where the control stood when `totals` were counted. */
  private spans: Spans;
  private matcher: Matcher;

  /** `counts` are those of the gesture as it stands. */
  constructor(gesture: Gesture, grouping: Grouping, counts: Int32Array) {
    this.gesture = gesture;
    this.totals = new Totals(grouping);
    this.totals.counts = counts.slice();
    this.spans = gesture.spans;
    this.matcher = gesture.matcher;
  }

  counts(): Int32Array {
    const { gesture, totals } = this;
    const { spans, matcher } = gesture;
    const travelled = lengthOf(symmetricDifference(this.spans, spans));
    const rows = (from: number, to: number, sign: 1 | -1): void =>
      gesture.eachBetween(from, to, (slots) => totals.update(slots, sign));
    const sums = this.sums?.isWhole ? this.sums : undefined;
    const countAnew = (totaller: Totaller): void =>
      total(spans, sums?.cuts ?? [0], totals.counts.length >> 2, totaller);
    let rowsAnew = 0;
    countAnew({ rows: (from, to) => (rowsAnew += to - from), between() {} });

    if (travelled < rowsAnew) {
      eachDifference(this.spans, spans, rows);
      totals.update(gesture.tail(this.matcher), -1);
    } else {
      totals.counts.fill(0);
      countAnew({ rows, between: (from, to) => sums!.addTo(totals, from, to) });
    }
    totals.update(gesture.tail(matcher), 1);
    this.spans = spans;
    this.matcher = matcher;

    if (!sums && gesture.moves >= PROVEN) this.buildSums(travelled);
    return totals.counts;
  }

  private buildSums(travelled: number): void {
    const { gesture } = this;
    const { grouping } = this.totals;
    const { covered } = gesture.index;
    // With no rows to leave out, a plain count is the length of the spans already.
    if (grouping === ONE_GROUP && gesture.isRestEverything) return;
    const rowsAtEdges = (gesture.spans.length * covered) / Buckets.countFor(gesture.index) / 4;
    if (!this.sums && (travelled < rowsAtEdges / 2 || grouping.size > covered / 64)) return;
    (this.sums ??= new PrefixSums(gesture, grouping)).extend(Math.max(1 / SLICES, (2 * travelled) / covered));
  }
}
