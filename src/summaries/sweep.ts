import type { Gesture } from '../graph/gesture.js';
import { Buckets } from '../indexes/buckets.js';
import { eachDifference, lengthOf, type Spans, symmetricDifference, total } from '../indexes/spans.js';
import type { Matcher } from '../match/matcher.js';
import type { Grouping } from './grouping.js';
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
    const { spans, matcher, index } = gesture;
    const travelled = lengthOf(symmetricDifference(this.spans, spans));
    const rows = (from: number, to: number, sign: 1 | -1): void =>
      gesture.eachBetween(from, to, (slots) => totals.update(slots, sign));
    // About how many rows lie between the ends of the spans and the nearest of so many cuts.
    const edgeRows = (cuts: number): number => (spans.length * index.covered) / cuts / 4;
    const sums = this.sums?.isWhole ? this.sums : undefined;

    if (travelled < Math.min(lengthOf(spans), sums ? edgeRows(sums.cuts.length) : Infinity)) {
      eachDifference(this.spans, spans, rows);
      totals.update(gesture.tail(this.matcher), -1);
    } else {
      totals.counts.fill(0);
      if (!sums) eachDifference([], spans, rows);
      else
        total(spans, sums.cuts, totals.counts.length >> 2, {
          rows,
          between: (from, to) => sums.addTo(totals, from, to),
        });
    }
    totals.update(gesture.tail(matcher), 1);
    this.spans = spans;
    this.matcher = matcher;

    const isWorthSums =
      travelled > edgeRows(Buckets.countFor(index)) / 2 && totals.grouping.size < index.covered / 64;
    if (!sums && gesture.moves >= PROVEN && (this.sums || isWorthSums)) {
      (this.sums ??= new PrefixSums(gesture, totals.grouping)).extend(
        Math.max(1 / SLICES, (2 * travelled) / index.covered),
      );
    }
    return totals.counts;
  }
}
