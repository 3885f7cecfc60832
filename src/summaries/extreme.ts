import { grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import type { NumberVector } from '../storage/number-vector.js';
import { Heap } from './heap.js';
import { chunkValues, type Measure } from './measure.js';

/** How often losing the extreme is answered by a recount before all values are kept in heaps. */
const RECOUNTS = 3;

/** The least value times `direction`, so that -1 gives the greatest. */
export class Extreme implements Measure {
  private readonly vector: NumberVector;
  private readonly direction: 1 | -1;
  private readonly isFiniteOnly: boolean;
  private best: Float64Array = new Float64Array(0);
  /** How many rows have the best value, and how many have any. */
  private ties: Int32Array = new Int32Array(0);
  private counts: Int32Array = new Int32Array(0);
  private readonly bereft = new Set<number>();
  private heaps: (Heap | undefined)[] | undefined = undefined;
  /** Each holds memory in a heap until a recount. */
  private removals = 0;
  private losses = 0;

  constructor(vector: NumberVector, direction: 1 | -1, isFiniteOnly = false) {
    this.vector = vector;
    this.direction = direction;
    this.isFiniteOnly = isFiniteOnly;
  }

  get isStale(): boolean {
    for (const group of this.bereft) if (this.ties[group] === 0 && this.counts[group] > 0) return true;
    this.bereft.clear();
    return this.removals > this.vector.length;
  }

  reserve(groups: number): void {
    this.best = grown(this.best, groups);
    this.ties = grown(this.ties, groups);
    this.counts = grown(this.counts, groups);
  }

  clear(): void {
    // A recount for any other reason means large steps, which heaps would only slow down.
    this.losses = this.isStale ? this.losses + 1 : 0;
    this.heaps = this.losses > RECOUNTS ? [] : undefined;
    this.removals = 0;
    this.bereft.clear();
    this.counts.fill(0);
  }

  update(slots: Slots, groups: Int32Array | undefined, sign: 1 | -1): void {
    const { best, ties, counts, heaps, direction } = this;
    const reach = this.isFiniteOnly ? Number.MAX_VALUE : Infinity;
    this.vector.gather(slots, chunkValues);
    // With one group, most rows are passed over with one comparison.
    let worst = groups || heaps || counts[0] === 0 ? Infinity : best[0];
    let passed = 0;
    for (let i = 0; i < slots.length; i++) {
      const value = chunkValues[i] * direction;
      if (!(Math.abs(value) <= reach)) continue;
      if (value > worst) {
        passed++;
        continue;
      }
      if (!groups && !heaps && sign > 0) worst = value;
      const group = groups ? groups[i] : 0;
      const before = counts[group];
      counts[group] = before + sign;
      if (heaps) {
        const heap = (heaps[group] ??= new Heap());
        if (sign > 0) heap.add(value);
        else {
          heap.remove(value);
          this.removals++;
        }
      } else if (before === 0 || value < best[group]) {
        best[group] = value;
        ties[group] = 1;
      } else if (value === best[group] && (ties[group] += sign) === 0) this.bereft.add(group);
    }
    counts[0] += sign * passed;
  }

  figureOf(group: number): number | null {
    if (this.counts[group] === 0) return null;
    return (this.heaps ? this.heaps[group]!.least() : this.best[group]) * this.direction + 0;
  }
}
