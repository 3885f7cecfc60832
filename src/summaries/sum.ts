import { grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import type { NumberVector } from '../storage/number-vector.js';
import { ExactSums } from './exact-sum.js';
import { type Measure, valuesAt } from './measure.js';

export class Sum implements Measure {
  private readonly vector: NumberVector;
  private readonly isMean: boolean;
  private readonly sums = new ExactSums();
  private counts: Int32Array = new Int32Array(0);

  constructor(vector: NumberVector, isMean: boolean) {
    this.vector = vector;
    this.isMean = isMean;
  }

  reserve(groups: number): void {
    this.sums.reserve(groups);
    this.counts = grown(this.counts, groups);
  }

  clear(): void {
    this.sums.clear();
    this.counts.fill(0);
  }

  update(slots: Slots, groups: Int32Array, sign: 1 | -1): void {
    const { sums, counts } = this;
    const values = valuesAt(this.vector, slots);
    for (let i = 0; i < slots.length; i++) {
      if (Number.isNaN(values[i])) continue;
      sums.add(groups[i], values[i], sign);
      counts[groups[i]] += sign;
    }
  }

  figureOf(group: number): number | null {
    if (!this.isMean) return this.sums.sum(group);
    return this.counts[group] > 0 ? this.sums.sum(group) / this.counts[group] : null;
  }
}
