import type { Dictionary } from '../storage/dictionary.js';
import { hashOf } from '../storage/hash.js';

/** A letter of either case or a digit is 1 to 36, and any other character 0. */
const DIGITS = Uint8Array.from({ length: 128 }, (_, code) => parseInt(String.fromCharCode(code), 36) + 1);
/** A word of up to so many such digits is a number that a double holds exactly. */
const LONGEST = 10;
const MOST_PLACES = 2 ** 17;

/** Gives ASCII texts the terms that the standard analyzer does, without making a string for a word that it has met. */
export class AsciiSplitter {
  private readonly dictionary: Dictionary;
  /** Pairs of a word's number and its code. A word takes the place of any other with the same hash. */
  private readonly met: Float64Array;

  /** `count` is the number of texts to expect. */
  constructor(dictionary: Dictionary, count: number) {
    this.dictionary = dictionary;
    this.met = new Float64Array(2 * Math.min(MOST_PLACES, 2 ** Math.ceil(Math.log2(4 * count))));
  }

  /** The codes of a text's words, or `undefined` if it is not all ASCII. */
  codesOf(text: string): number[] | undefined {
    const codes: number[] = [];
    let from = 0;
    let word = 0;
    for (let at = 0; at <= text.length; at++) {
      const character = at < text.length ? text.charCodeAt(at) : 0;
      if (character > 127) return undefined;
      if (DIGITS[character] > 0) word = word * 37 + DIGITS[character];
      else {
        if (from < at) codes.push(this.codeOf(word, text, from, at));
        from = at + 1;
        word = 0;
      }
    }
    return codes;
  }

  private codeOf(word: number, text: string, from: number, to: number): number {
    const { met } = this;
    const place = (hashOf(word | 0) << 1) & (met.length - 1);
    if (met[place] === word) return met[place + 1];
    const code = this.dictionary.intern(text.slice(from, to).toLowerCase());
    if (to - from <= LONGEST) {
      met[place] = word;
      met[place + 1] = code;
    }
    return code;
  }
}
