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
    let end = this.starts[this.length];
    const codes = (this.codes = grown(this.codes, end + values.length));
    for (const value of values) codes[end++] = this.dictionary.intern(value);
    this.starts = grown(this.starts, this.length + 2);
    this.starts[++this.length] = end;
  }

  some(list: number, test: (value: Scalar | null) => boolean): boolean {
    const { values } = this.dictionary;
    for (let i = this.starts[list]; i < this.starts[list + 1]; i++)
      if (test(values[this.codes[i]])) return true;
    return false;
  }
}
