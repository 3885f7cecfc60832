import { partitionPoint } from '../sets/arrays.js';
import type { Bits, Slots } from '../sets/bits.js';
import { toggleAll } from '../sets/kernels.js';
import { radixSort } from '../sets/radix-sort.js';
import type { NumberVector } from '../storage/number-vector.js';
import { type Spans, total } from './spans.js';

/** Each checkpoint takes a bit per row, so 16 take half as much as the order itself. */
const CHECKPOINTS = 16;

/**
 * Slots in the order of a column's numbers or dictionary codes, with ties by slot and missing numbers last.
 * A range or a choice of categories is then a few spans.
 */
export class SortedIndex {
  readonly covered: number;
  readonly order: Slots;
  /** Where the missing numbers start. */
  readonly present: number;
  private readonly vector: NumberVector;
  private readonly cutsByCount = new Map<number, number[]>();
  /** For each coarse cut, the bitset of all slots before it. */
  private checkpoints: Bits[] | undefined;

  constructor(vector: NumberVector, covered: number) {
    const slots = new Int32Array(covered);
    for (let slot = 0; slot < covered; slot++) slots[slot] = slot;
    this.vector = vector;
    this.covered = covered;
    this.order = radixSort(slots, vector.data, vector.width.missing);
    this.present = partitionPoint(0, covered, (position) => !Number.isNaN(this.valueAt(position)));
  }

  valueAt(position: number): number {
    return this.vector.get(this.order[position]);
  }

  /** The first position whose value is at least `value`. */
  startOf(value: number): number {
    return partitionPoint(0, this.present, (position) => this.valueAt(position) < value);
  }

  /** The first position whose value is above `value`. */
  endOf(value: number): number {
    return partitionPoint(0, this.present, (position) => this.valueAt(position) <= value);
  }

  /** About `count` evenly spread positions, both ends included. Like any span, they never part equal values. */
  cuts(count: number): readonly number[] {
    let cuts = this.cutsByCount.get(count);
    if (cuts) return cuts;
    const ends = new Set([0]);
    for (let i = 1; i < count; i++) {
      const position = Math.floor((i * this.present) / count);
      if (position === this.present) break;
      const [start, end] = [this.startOf(this.valueAt(position)), this.endOf(this.valueAt(position))];
      ends.add(position - start <= end - position ? start : end);
    }
    cuts = [...ends.add(this.present).add(this.covered)];
    this.cutsByCount.set(count, cuts);
    return cuts;
  }

  slotsIn(spans: Spans): Slots[] {
    const lists = [];
    for (let i = 0; i < spans.length; i += 2) lists.push(this.order.subarray(spans[i], spans[i + 1]));
    return lists;
  }

  /** Toggles the slots of the spans in `bits`. */
  toggle(spans: Spans, bits: Bits): void {
    const words = this.covered >> 5;
    total(spans, this.cuts(CHECKPOINTS), words >> 1, {
      rows: (from, to) => toggleAll(bits, this.order.subarray(from, to)),
      between: (fromCut, toCut) => {
        const checkpoints = (this.checkpoints ??= this.buildCheckpoints());
        const [before, upTo] = [checkpoints[fromCut], checkpoints[toCut]];
        for (let word = 0; word < words; word++) bits[word] ^= before[word] ^ upTo[word];
      },
    });
  }

  private buildCheckpoints(): Bits[] {
    const bits = new Int32Array(this.covered >> 5);
    return this.cuts(CHECKPOINTS).map((cut, i, cuts) => {
      if (i > 0) toggleAll(bits, this.order.subarray(cuts[i - 1], cut));
      return bits.slice();
    });
  }
}
