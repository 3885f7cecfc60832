import { partitionPoint } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';

/** Stretches of a sorted index, as ascending positions: from, to, from, to and so on. */
export type Spans = readonly number[];

export function lengthOf(spans: Spans): number {
  let length = 0;
  for (let i = 0; i < spans.length; i += 2) length += spans[i + 1] - spans[i];
  return length;
}

export function stretchesOf(slots: Slots, spans: Spans): Slots[] {
  const stretches = [];
  for (let i = 0; i < spans.length; i += 2) stretches.push(slots.subarray(spans[i], spans[i + 1]));
  return stretches;
}

/** The positions that lie in one of the two but not both. */
export function symmetricDifference(a: Spans, b: Spans): Spans {
  const ends: number[] = [];
  eachDifference(a, b, (from, to) => ends.push(from, to));
  return ends;
}

/** Visits the stretches that `after` has gained (`sign` 1) or lost (-1). */
export function eachDifference(before: Spans, after: Spans, visit: Totaller['rows']): void {
  let [i, j, from] = [0, 0, 0];
  while (i < before.length || j < after.length) {
    const sign = (j & 1) - (i & 1);
    const to = j === after.length || before[i] <= after[j] ? before[i++] : after[j++];
    if (sign !== 0 && from < to) visit(from, to, sign as 1 | -1);
    from = to;
  }
}

function nearestCut(cuts: readonly number[], position: number): number {
  const above = partitionPoint(0, cuts.length - 1, (cut) => cuts[cut] < position);
  return above > 0 && position - cuts[above - 1] < cuts[above] - position ? above - 1 : above;
}

/** Whatever keeps a running total, of any kind, at each of some cuts through a sorted index. */
export interface Totaller {
  /** Takes in all that lies between two cuts. */
  readonly between: (fromCut: number, toCut: number) => void;
  /** Takes in (`sign` 1) or gives back (-1) the rows at positions `[from, to)`. */
  readonly rows: (from: number, to: number, sign: 1 | -1) => void;
}

/** Totals each span from the nearest cuts and the rows at its ends, or row by row if that is cheaper. */
export function total(spans: Spans, cuts: readonly number[], priceOfCuts: number, totaller: Totaller): void {
  for (let i = 0; i < spans.length; i += 2) {
    const from = spans[i];
    const to = spans[i + 1];
    const fromCut = nearestCut(cuts, from);
    const toCut = nearestCut(cuts, to);
    const start = cuts[fromCut];
    const end = cuts[toCut];
    if (to - from <= Math.abs(start - from) + Math.abs(end - to) + priceOfCuts) {
      totaller.rows(from, to, 1);
      continue;
    }
    totaller.between(fromCut, toCut);
    totaller.rows(Math.min(from, start), Math.max(from, start), from < start ? 1 : -1);
    totaller.rows(Math.min(to, end), Math.max(to, end), end < to ? 1 : -1);
  }
}
