import { grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { sumAt } from '../sets/kernels.js';
import type { NumberVector } from '../storage/number-vector.js';
import { ExactSums } from './exact-sum.js';
import { chunkValues, type Measure } from './measure.js';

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

  update(slots: Slots, groups: Int32Array | undefined, sign: 1 | -1): void {
    const { sums, counts, vector } = this;
    if (!groups && vector.isWhole && !vector.hasMarks) {
      sums.add(0, sumAt(vector.data, slots), sign);
      counts[0] += sign * slots.length;
      return;
    }
    vector.gather(slots, chunkValues);
    for (let i = 0; i < slots.length; i++) {
      if (Number.isNaN(chunkValues[i])) continue;
      const group = groups ? groups[i] : 0;
      sums.add(group, chunkValues[i], sign);
      counts[group] += sign;
    }
  }

  figureOf(group: number): number | null {
    if (!this.isMean) return this.sums.sum(group);
    return this.counts[group] > 0 ? this.sums.mean(group, this.counts[group]) : null;
  }
}
