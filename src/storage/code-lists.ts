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
  private end = 0;

  /** Adds a code to the list that `close` will end. */
  add(code: number): void {
    if (this.end === this.codes.length) this.codes = grown(this.codes, this.end + (this.end >> 1) + 1);
    this.codes[this.end++] = code;
  }

  close(): void {
    this.reserve(this.length + 1);
    this.starts[++this.length] = this.end;
  }

  reserve(lists: number): void {
    this.starts = grown(this.starts, lists + 1);
  }

  /** Adds a copy of a list. */
  repeat(list: number, source: CodeLists = this): void {
    for (let i = source.starts[list]; i < source.starts[list + 1]; i++) this.add(source.codes[i]);
    this.close();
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
    picked.dictionary = this.dictionary.keptFor(picked.codes.subarray(0, picked.end));
    return picked;
  }
}
