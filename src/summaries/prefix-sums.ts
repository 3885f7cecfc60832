import type { Gesture } from '../graph/gesture.js';
import type { Spans } from '../indexes/spans.js';
import { grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import type { Grouping } from './grouping.js';
import { Totals } from './totals.js';

/** For each of many cuts through a gesture's index, each group's count of the rows before it. */
export class PrefixSums {
  readonly cuts: readonly number[];
  private readonly gesture: Gesture;
  private readonly running: Totals;
  /** A row of `width` counts per cut, of which the first `built` are filled in. */
  private sums: Int32Array = new Int32Array(0);
  private width = 0;
  private built = 0;
  private position = 0;

  constructor(gesture: Gesture, grouping: Grouping) {
    const { index } = gesture;
    // With many groups there are fewer cuts, so that the sums take about a byte a row at most.
    const affordable = 2 ** Math.floor(Math.log2(Math.max(index.covered, 2 ** 18) / 4 / grouping.size));
    this.gesture = gesture;
    this.cuts = index.cuts(Math.min(affordable, index.covered >> 5, Math.max(1024, index.covered >> 10)));
    this.running = new Totals(grouping);
  }

  get isWhole(): boolean {
    return this.built === this.cuts.length;
  }

  /** About how many rows lie between the ends of some spans and the nearest cuts. */
  priceOf(spans: Spans): number {
    return (spans.length * this.gesture.index.covered) / this.cuts.length / 4;
  }

  /** Takes in `rows` more positions of the index. */
  extend(rows: number): void {
    const { gesture, cuts, running } = this;
    const end = this.position + rows;
    const count = (slots: Slots): void => running.update(slots, 1);
    while (!this.isWhole) {
      const cut = cuts[this.built];
      gesture.eachBetween(this.position, Math.min(cut, end), count);
      this.position = Math.min(cut, end);
      if (cut > end) return;
      if (running.counts.length > this.width) this.widen(running.counts.length);
      this.sums.set(running.counts, this.built++ * this.width);
    }
  }

  addTo(totals: Totals, fromCut: number, toCut: number): void {
    const { sums, width } = this;
    const counts = (totals.counts = grown(totals.counts, width));
    for (let group = 0; group < width; group++)
      counts[group] += sums[toCut * width + group] - sums[fromCut * width + group];
  }

  /** Some groupings find new groups as they meet rows. */
  private widen(width: number): void {
    const sums = new Int32Array(width * this.cuts.length);
    for (let cut = 0; cut < this.built; cut++)
      sums.set(this.sums.subarray(cut * this.width, (cut + 1) * this.width), cut * width);
    this.sums = sums;
    this.width = width;
  }
}
