import type { Scalar } from '../schema/values.js';
import { grown } from '../sets/arrays.js';
import { hashOf } from './hash.js';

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
  intern(value: Scalar | null): number {
    if (value === null) return 0;
    const hash = hashOf(value);
    const place = this.placeOf(value, hash);
    return this.places[place] || this.add(value, hash, place);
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
