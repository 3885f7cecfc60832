import type { Scalar } from '../schema/values.js';
import { grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { Dictionary } from './dictionary.js';

/** Lists of dictionary codes, laid end to end: list `i` is `codes[starts[i]]` up to `codes[starts[i + 1]]`. */
export class CodeLists {
  dictionary: Dictionary = new Dictionary();
  starts: Int32Array = new Int32Array(2);
  codes: Int32Array = new Int32Array(0);
  length = 0;

  push(values: readonly (Scalar | null)[]): void {
    let at = this.extend(values.length);
    for (const value of values) this.codes[at++] = this.dictionary.intern(value);
  }

  pushCodes(codes: readonly number[]): void {
    const start = this.extend(codes.length);
    for (let i = 0; i < codes.length; i++) this.codes[start + i] = codes[i];
  }

  /** Pushes a copy of a list. */
  repeat(list: number, source: CodeLists = this): void {
    const from = source.starts[list];
    const to = source.starts[list + 1];
    for (let i = from, at = this.extend(to - from); i < to; i++) this.codes[at++] = source.codes[i];
  }

  reserve(lists: number): void {
    this.starts = grown(this.starts, lists + 1);
  }

  some(list: number, test: (value: Scalar | null) => boolean): boolean {
    const { values } = this.dictionary;
    for (let i = this.starts[list]; i < this.starts[list + 1]; i++)
      if (test(values[this.codes[i]])) return true;
    return false;
  }

  pick(lists: Slots): CodeLists {
    const picked = new CodeLists();
    picked.reserve(lists.length);
    for (let i = 0; i < lists.length; i++) picked.repeat(lists[i], this);
    picked.dictionary = this.dictionary.keptFor(picked.codes.subarray(0, picked.starts[picked.length]));
    return picked;
  }

  /** Adds a list of `count` codes, to be filled in, and returns where it starts. */
  private extend(count: number): number {
    const start = this.starts[this.length];
    if (start + count > this.codes.length) {
      // Growing by small steps sets off full garbage collections, so it aims at what the reserved lists will need.
      const growth = Math.min(8, (1.02 * this.starts.length) / (this.length + 1));
      this.codes = grown(this.codes, Math.ceil((start + count) * growth));
    }
    this.reserve(this.length + 1);
    this.starts[++this.length] = start + count;
    return start;
  }
}
