import { markAll } from '../sets/kernels.js';
import type { SortedIndex } from './sorted-index.js';

const shared = new WeakMap<SortedIndex, WeakRef<Buckets>>();

/** For each slot, which two of many fine cuts through a sorted index it lies between. It is filled in slices. */
export class Buckets {
  readonly cuts: readonly number[];
  readonly ofSlot: Int16Array;
  private readonly index: SortedIndex;
  private position = 0;
  private bucket = 0;

  private constructor(index: SortedIndex) {
    this.index = index;
    this.cuts = index.cuts();
    this.ofSlot = new Int16Array(index.covered);
  }

  /** All that build sums over one index share these, and the last to finish lets them go. */
  static of(index: SortedIndex): Buckets {
    let buckets = shared.get(index)?.deref();
    if (!buckets) shared.set(index, new WeakRef((buckets = new Buckets(index))));
    return buckets;
  }

  fillUpTo(position: number): void {
    const { cuts, ofSlot } = this;
    const end = Math.min(position, this.index.covered);
    while (this.position < end) {
      const to = Math.min(end, cuts[this.bucket + 1]);
      markAll(ofSlot, this.index.order.subarray(this.position, to), this.bucket);
      this.position = to;
      if (to === cuts[this.bucket + 1]) this.bucket++;
    }
  }
}
