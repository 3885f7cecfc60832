import type { NumberArray } from '../sets/arrays.js';
import { Dictionary } from '../storage/dictionary.js';
import { NumberVector } from '../storage/number-vector.js';

/** A column that has hardly repeated itself in this many texts is not searched for repeats any more. */
const TRIAL = 20_000;
/** Random draws from half a million texts repeat about this often within the trial. */
const FEW_REPEATS = 400;

/** A column of a file. A text that repeats is kept once, so that it is also examined and converted once. */
export class TextColumn {
  readonly header: string;
  /** By code. Code 0 is `null`, for an empty cell. */
  readonly texts: (string | null)[];
  private readonly vector = new NumberVector();
  private dictionary: Dictionary | undefined = new Dictionary();

  constructor(header: string) {
    this.header = header;
    this.texts = this.dictionary!.values as (string | null)[];
  }

  get codes(): NumberArray {
    return this.vector.data.subarray(0, this.vector.length);
  }

  push(text: string | null): void {
    const { dictionary, texts, vector } = this;
    vector.push(text === null ? 0 : dictionary ? dictionary.intern(text) : texts.push(text) - 1);
    if (texts.length === TRIAL && vector.length < TRIAL + FEW_REPEATS) this.dictionary = undefined;
  }

  toArray(): string[] {
    return Array.from(this.codes, (code) => this.texts[code] ?? '');
  }
}
