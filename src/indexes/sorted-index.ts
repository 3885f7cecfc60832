import { gallop, partitionPoint } from '../sets/arrays.js';
import type { Bits, Slots } from '../sets/bits.js';
import { orderOfDoubles } from '../sets/double-sort.js';
import { toggleAll, toggleDifference } from '../sets/kernels.js';
import { uniformBits, workspace } from '../sets/pool.js';
import { sortByIntegers } from '../sets/radix-sort.js';
import type { NumberVector } from '../storage/number-vector.js';
import { type Spans, stretchesOf, total } from './spans.js';

/** Each checkpoint takes a bit per row, so 16 take half as much as the order itself. */
const CHECKPOINTS = 16;

/** More cuts make a step quicker, and the sums over them slower to build. Their numbers must fit 16 bits. */
export function cutCountFor(rows: number): number {
  return Math.min(32_000, Math.max(Math.ceil(2 * Math.sqrt(rows)), rows >> 11));
}

function orderOfIntegers({ data, width }: NumberVector, length: number): Slots {
  const [slots, keys] = [workspace(0, length), workspace(1, length)];
  for (let slot = 0; slot < length; slot++) slots[slot] = slot;
  keys.set(data.subarray(0, length));
  const order = sortByIntegers(slots, keys, width.missing);
  return order === slots ? slots.slice() : order;
}

/**
 * Slots in the order of a column's numbers or dictionary codes, with ties by slot and missing numbers last.
 * A range or a choice of categories is then a few spans.
 */
export class SortedIndex {
  readonly covered: number;
  readonly order: Slots;
  /** Where the missing numbers start. */
  readonly present: number;
  readonly vector: NumberVector;
  private fineCuts: number[] | undefined = undefined;
  /** The value at each fine cut, where every value has one. */
  private values: Float64Array | undefined = undefined;
  private coarseCuts: number[] | undefined = undefined;
  /** For each coarse cut, the bitset of all slots before it. */
  private checkpoints: Bits[] | undefined = undefined;

  constructor(vector: NumberVector, covered: number) {
    this.vector = vector;
    this.covered = covered;
    this.order =
      vector.data instanceof Float64Array
        ? orderOfDoubles(vector.data, covered)
        : orderOfIntegers(vector, covered);
    this.present = partitionPoint(0, covered, (position) => !Number.isNaN(this.valueAt(position)));
  }

  valueAt(position: number): number {
    return this.vector.get(this.order[position]);
  }

  /** The first position whose value is at least `value`. */
  startOf(value: number): number {
    return this.search(value, false);
  }

  /** The first position whose value is above `value`. */
  endOf(value: number): number {
    return this.search(value, true);
  }

  /**
   * Evenly spread positions, both ends included. Like any span, they never part equal values. At most a few hundred
   * rows lie between any position and the nearest, and in a column of few values none do.
   */
  cuts(): readonly number[] {
    if (this.fineCuts) return this.fineCuts;
    const count = cutCountFor(this.covered);
    const starts = this.valueStarts(count);
    this.values = starts && Float64Array.from(starts, (start) => this.valueAt(start));
    return (this.fineCuts = starts ? this.withEnds(starts) : this.quantiles(count));
  }

  slotsIn(spans: Spans): Slots[] {
    return stretchesOf(this.order, spans);
  }

  /** Toggles the slots of the spans in `bits`. */
  toggle(spans: Spans, bits: Bits): void {
    const words = this.covered >> 5;
    total(spans, this.checkpointCuts, this.priceOfCheckpoints, {
      rows: (from, to) => toggleAll(bits, this.order.subarray(from, to)),
      between: (fromCut, toCut) => {
        const checkpoints = (this.checkpoints ??= this.buildCheckpoints());
        toggleDifference(bits, checkpoints[fromCut], checkpoints[toCut], words);
      },
    });
  }

  /** What `toggle` costs, in rows. */
  priceOf(spans: Spans): number {
    let price = 0;
    total(spans, this.checkpointCuts, this.priceOfCheckpoints, {
      rows: (from, to) => (price += to - from),
      between: () => (price += this.priceOfCheckpoints),
    });
    return price;
  }

  private get checkpointCuts(): readonly number[] {
    return (this.coarseCuts ??= this.quantiles(CHECKPOINTS));
  }

  /** Only a long span makes the checkpoints worth building. Few choices of categories have one. */
  private get priceOfCheckpoints(): number {
    return this.covered >> (this.checkpoints ? 6 : 3);
  }

  private endOfRun(position: number): number {
    const value = this.valueAt(position);
    return gallop(position, this.present, (other) => this.valueAt(other) <= value);
  }

  private valueStarts(most: number): number[] | undefined {
    const starts = [];
    for (let start = 0; start < this.present; start = this.endOfRun(start))
      if (starts.push(start) > most) return undefined;
    return starts;
  }

  private quantiles(count: number): number[] {
    const quantiles = [];
    for (let i = 1, start = 0, end = 0; i < count && this.present > 0; i++) {
      const position = Math.floor((i * this.present) / count);
      if (position >= end) {
        const value = this.valueAt(position);
        start = partitionPoint(end, position, (other) => this.valueAt(other) < value);
        end = this.endOfRun(position);
      }
      quantiles.push(position - start <= end - position ? start : end);
    }
    return this.withEnds(quantiles);
  }

  private withEnds(cuts: readonly number[]): number[] {
    return [...new Set([0, ...cuts, this.present, this.covered])];
  }

  /** Every step of a drag comes here, where `partitionPoint` would call a closure for each probe. */
  private search(value: number, passesEqual: boolean): number {
    const { order, values } = this;
    const { data, unit } = this.vector;
    let from = 0;
    let to = values ? values.length : this.present;
    while (from < to) {
      const middle = (from + to) >>> 1;
      const probe = values ? values[middle] : data[order[middle]] * unit;
      if (probe < value || (passesEqual && probe === value)) from = middle + 1;
      else to = middle;
    }
    return values ? this.fineCuts![from] : from;
  }

  private buildCheckpoints(): Bits[] {
    const bits = new Int32Array(this.covered >> 5);
    return this.checkpointCuts.map((cut, i, cuts) => {
      if (i === 0 || cut === this.covered) return uniformBits(bits.length, i === 0 ? 0 : -1);
      toggleAll(bits, this.order.subarray(cuts[i - 1], cut));
      return bits.slice();
    });
  }
}
