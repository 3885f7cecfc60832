import type { Scalar } from '../schema/values.js';
import { grown } from '../sets/arrays.js';
import { Dictionary } from './dictionary.js';

/** Lists of dictionary codes, laid end to end: list `i` is `codes[starts[i]]` up to `codes[starts[i + 1]]`. */
export class CodeLists {
  readonly dictionary: Dictionary = new Dictionary();
  starts: Int32Array = new Int32Array(2);
  codes: Int32Array = new Int32Array(0);
  length = 0;

  push(values: readonly (Scalar | null)[]): void {
    let at = this.extend(values.length);
    for (const value of values) this.codes[at++] = this.dictionary.intern(value);
  }

  /** Pushes a list again. */
  repeat(list: number): void {
    const [from, to] = [this.starts[list], this.starts[list + 1]];
    for (let i = from, at = this.extend(to - from); i < to; i++) this.codes[at++] = this.codes[i];
  }

  some(list: number, test: (value: Scalar | null) => boolean): boolean {
    const { values } = this.dictionary;
    for (let i = this.starts[list]; i < this.starts[list + 1]; i++)
      if (test(values[this.codes[i]])) return true;
    return false;
  }

  /** Adds a list of `count` codes, to be filled in, and returns where it starts. */
  private extend(count: number): number {
    const start = this.starts[this.length];
    this.codes = grown(this.codes, start + count);
    this.starts = grown(this.starts, this.length + 2);
    this.starts[++this.length] = start + count;
    return start;
  }
}
