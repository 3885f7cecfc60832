import type { Scalar } from '../schema/values.js';
import { hashOf } from './hash.js';

/** Numbers values in order of arrival. Code 0 is `null`. It takes a quarter of the memory of a `Map`. */
export class Dictionary {
  readonly values: (Scalar | null)[] = [null];
  /** Open addressing, at most half full; 0 marks a free place. */
  private places = new Int32Array(16);

  get size(): number {
    return this.values.length;
  }

  /** The value's code, or -1 if it has none. */
  find(value: Scalar | null): number {
    return value === null ? 0 : this.places[this.placeOf(value)] || -1;
  }

  /** The value's code, new if need be. */
  intern(value: Scalar | null): number {
    if (value === null) return 0;
    const place = this.placeOf(value);
    if (this.places[place] !== 0) return this.places[place];
    const code = this.values.push(value) - 1;
    this.places[place] = code;
    if (code * 2 > this.places.length) this.rehash();
    return code;
  }

  private placeOf(value: Scalar): number {
    const { places, values } = this;
    const mask = places.length - 1;
    let place = hashOf(value) & mask;
    while (places[place] !== 0 && values[places[place]] !== value) place = (place + 1) & mask;
    return place;
  }

  private rehash(): void {
    const places = (this.places = new Int32Array(this.places.length * 2));
    const mask = places.length - 1;
    for (let code = 1; code < this.values.length; code++) {
      let place = hashOf(this.values[code]!) & mask;
      while (places[place] !== 0) place = (place + 1) & mask;
      places[place] = code;
    }
  }
}
