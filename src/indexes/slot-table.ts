import { NO_SLOTS } from '../sets/bits.js';
import { gather } from '../sets/kernels.js';
import { prefetch, PREFETCHED } from '../sets/prefetch.js';
import { hashOf } from '../storage/hash.js';
import type { NumberVector } from '../storage/number-vector.js';

const ahead = new Int32Array(PREFETCHED);

/** A hash table with one slot for each value of a vector. It keeps no values of its own. */
export class SlotTable {
  private readonly vector: NumberVector;
  /** Open addressing, at most half full, holding `slot + 1`. */
  private places: Int32Array = NO_SLOTS;
  private used = 0;

  constructor(vector: NumberVector) {
    this.vector = vector;
  }

  /** The slot for a value, or -1. */
  get(value: number): number {
    return this.used > 0 ? this.places[this.placeOf(value)] - 1 : -1;
  }

  /** Makes a slot the one for its value. */
  put(slot: number): void {
    this.reserve(1);
    const place = this.placeOf(this.vector.get(slot));
    if (this.places[place] === 0) this.used++;
    this.places[place] = slot + 1;
  }

  /** Makes room for `count` more values. */
  reserve(count: number): void {
    const old = this.places;
    const needed = 2 * (this.used + count);
    if (needed <= old.length) return;
    this.places = new Int32Array(2 ** Math.ceil(Math.log2(needed + 16)));
    for (let place = 0; place < old.length; place++)
      if (old[place] !== 0) this.places[this.placeOf(this.vector.get(old[place] - 1))] = old[place];
  }

  /** Reads the places of the `PREFETCHED` slots from `first` on, so that their cache misses overlap. */
  prefetchFrom(first: number): void {
    const { places, vector } = this;
    if (this.used === 0) return;
    for (let i = 0; i < PREFETCHED; i++) ahead[i] = hashOf(vector.get(first + i)) & (places.length - 1);
    gather(places, ahead, ahead);
    for (let i = 0; i < PREFETCHED; i++) ahead[i] = Math.max(0, ahead[i] - 1);
    prefetch(vector.data, ahead);
  }

  private placeOf(value: number): number {
    const { places, vector } = this;
    const mask = places.length - 1;
    let place = hashOf(value) & mask;
    while (places[place] !== 0 && vector.get(places[place] - 1) !== value) place = (place + 1) & mask;
    return place;
  }
}
