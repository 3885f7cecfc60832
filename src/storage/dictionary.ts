import type { Scalar } from '../schema/values.js';
import { grown, type NumberArray } from '../sets/arrays.js';
import { gather } from '../sets/kernels.js';
import { prefetch, PREFETCHED } from '../sets/prefetch.js';
import { hashOf } from './hash.js';

/** A dictionary of more values than this outgrows the processor's cache. */
const CACHED = 8192;
const stagedHashes = new Int32Array(PREFETCHED);
const stagedPlaces = new Int32Array(PREFETCHED);

/** Puts a 1 at each code and at that of `null`, and returns how many those are. */
function markUsed(codes: NumberArray, marks: Int32Array): number {
  let used = (marks[0] = 1);
  for (let i = 0; i < codes.length; i++) {
    used += 1 - marks[codes[i]];
    marks[codes[i]] = 1;
  }
  return used;
}

/** Numbers values in order of arrival. Code 0 is `null`. It takes about half the memory of a `Map`. */
export class Dictionary {
  readonly values: (Scalar | null)[] = [null];
  /** Open addressing, at most half full; 0 marks a free place. */
  private places = new Int32Array(16);

  /** By code. Comparing these first spares most visits to strings, which lie anywhere in memory. */
  private hashes: Int32Array = new Int32Array(8);

  get size(): number {
    return this.values.length;
  }

  /** The value's code, or -1 if it has none. */
  find(value: Scalar | null): number {
    return value === null ? 0 : this.places[this.placeOf(value, hashOf(value))] || -1;
  }

  /** The value's code, new if need be. */
  intern(value: Scalar | null, hash: number = hashOf(value)): number {
    if (value === null) return 0;
    const place = this.placeOf(value, hash);
    return this.places[place] || this.add(value, hash, place);
  }

  /** Writes the codes of the first `codes.length` values. */
  internAll(values: ArrayLike<Scalar | null>, codes: Int32Array): void {
    let from = 0;
    for (; from < codes.length && this.size < CACHED; from++) codes[from] = this.intern(values[from]);
    for (; from < codes.length; from += PREFETCHED) {
      const count = Math.min(PREFETCHED, codes.length - from);
      const mask = this.places.length - 1;
      for (let i = 0; i < count; i++) stagedPlaces[i] = (stagedHashes[i] = hashOf(values[from + i])) & mask;
      const likely = stagedPlaces.subarray(0, count);
      gather(this.places, likely, likely);
      prefetch(this.hashes, likely);
      for (let i = 0; i < count; i++) codes[from + i] = this.intern(values[from + i], stagedHashes[i]);
    }
  }

  /**
   * The dictionary for a column that keeps only these codes. That is this one while it holds few other values, so
   * that what is known of them stays true. Otherwise it is a new one, and the codes are changed to match.
   */
  keptFor(codes: NumberArray): Dictionary {
    const newCodes = new Int32Array(this.size);
    const used = markUsed(codes, newCodes);
    if (used > 0.75 * this.size) return this;
    newCodes[0] = 0;
    const kept = new Dictionary();
    kept.reserve(used + 1);
    for (let code = 1; code < this.size; code++)
      newCodes[code] &&= kept.intern(this.values[code], this.hashes[code]);
    for (let i = 0; i < codes.length; i++) codes[i] = newCodes[codes[i]];
    return kept;
  }

  private add(value: Scalar, hash: number, place: number): number {
    const code = this.values.push(value) - 1;
    this.hashes[code] = hash;
    this.places[place] = code;
    if (code * 2 >= this.places.length - 2) this.reserve(code + 2);
    return code;
  }

  private placeOf(value: Scalar, hash: number): number {
    const { places, values, hashes } = this;
    const mask = places.length - 1;
    let place = hash & mask;
    for (
      let code = places[place];
      code !== 0 && (hashes[code] !== hash || values[code] !== value);
      code = places[place]
    ) {
      place = (place + 1) & mask;
    }
    return place;
  }

  /** Makes room for `count` values. */
  reserve(count: number): void {
    if (count * 2 <= this.places.length) return;
    const places = (this.places = new Int32Array(2 ** Math.ceil(Math.log2(count * 2))));
    this.hashes = grown(this.hashes, places.length / 2);
    const mask = places.length - 1;
    for (let code = 1; code < this.values.length; code++) {
      let place = this.hashes[code] & mask;
      while (places[place] !== 0) place = (place + 1) & mask;
      places[place] = code;
    }
  }
}
