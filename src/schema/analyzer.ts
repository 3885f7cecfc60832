import type { SearchOptions } from './types.js';

/** One word that a search requires. */
export interface SearchWord {
  readonly word: string;
  readonly prefix: boolean;
  /** It may stand anywhere within a term. No index finds that, so it comes after words that narrow the rows. */
  readonly inside?: boolean;
}

const ASCII = /^[^\u0080-\uffff]*$/;
const ASCII_WORD = /[a-z0-9]+/g;
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]`;
const WORD = new RegExp(String.raw`${UNSPACED}+|(?:(?!${UNSPACED})[\p{L}\p{N}]\p{M}*)+`, 'gu');
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u');
/** Unspaced text is indexed whole, and by the next few characters at every position. */
const GRAM_LENGTH = 3;

// Accents, and the optional vowels of Hebrew and Arabic. The marks of Indic scripts and kana spell different words.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670\u00ad\u0640]/g;
// These would decompose into letters, and join the word before them.
const TRADE_MARKS = /[™℠]/g;
const PLAIN_FORMS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ħ: 'h',
  ı: 'i',
  ς: 'σ',
  ʼ: "'",
  ʻ: "'",
  '’': "'",
  '‘': "'",
};
const HAS_PLAIN_FORM = new RegExp(`[${Object.keys(PLAIN_FORMS).join('')}]`, 'g');

function fold(text: string): string {
  if (ASCII.test(text)) return text.toLowerCase();
  return text
    .replace(TRADE_MARKS, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS, '')
    .replace(HAS_PLAIN_FORM, (letter) => PLAIN_FORMS[letter])
    .normalize('NFC');
}

function gramsOf(run: string): string[] {
  const characters = Array.from(run);
  return characters.map((_, start) => characters.slice(start, start + GRAM_LENGTH).join(''));
}

/** Turns a column's text into index terms, and a search into the words that it requires. */
export class Analyzer {
  readonly normalize: (text: string) => string;
  private readonly tokenize: SearchOptions['tokenize'];
  private readonly stopWords: ReadonlySet<string>;

  constructor({ normalize = fold, tokenize, stopWords = [] }: SearchOptions = {}) {
    this.normalize = normalize;
    this.tokenize = tokenize;
    this.stopWords = new Set(Array.from(stopWords, (word) => normalize(word)));
  }

  get isStandard(): boolean {
    return this.normalize === fold && !this.tokenize;
  }

  /** The words of normalised text, in order. A run of unspaced script is one word. */
  split(normal: string): string[] {
    if (this.tokenize) return [...this.tokenize(normal)].filter((word) => word !== '');
    return normal.match(this.isStandard && ASCII.test(normal) ? ASCII_WORD : WORD) ?? [];
  }

  isUnspaced(word: string): boolean {
    return !this.tokenize && word.charCodeAt(0) >= 0x2e80 && STARTS_UNSPACED.test(word);
  }

  /** The terms to index for a value. Stop words count, or "lord o" would lose "Lord of the Rings". */
  terms(text: string): string[] {
    const words = this.split(this.normalize(text));
    if (!words.some((word) => this.isUnspaced(word))) return words;
    return words.flatMap((word) => (this.isUnspaced(word) ? [...gramsOf(word), word] : word));
  }

  /** Whether some term of the text passes a test that only terms holding `piece` can pass. It seldom needs to split. */
  hasTerm(text: string, piece: string, test: (term: string) => boolean): boolean {
    return (
      (this.tokenize !== undefined || this.normalize(text).includes(piece)) && this.terms(text).some(test)
    );
  }

  /** The words as typed. One that is still being typed is a prefix, even if it spells a stop word. */
  typedWords(input: string): SearchWord[] {
    const words = this.split(this.normalize(input));
    const unfinished = /\s$/.test(input) ? -1 : words.length - 1;
    return words
      .map((word, index) => ({ word, prefix: index === unfinished }))
      .filter(({ word, prefix }) => prefix || !this.stopWords.has(word));
  }

  /** The index terms, or prefixes of them, that a row must all have to match a search. */
  search(input: string): SearchWord[] {
    return this.typedWords(input).flatMap((typed) => {
      if (!this.isUnspaced(typed.word)) return typed;
      const grams = gramsOf(typed.word);
      const pieces = grams
        .slice(0, Math.max(1, grams.length - GRAM_LENGTH + 1))
        .map((word) => ({ word, prefix: true }));
      // A row may have all the pieces of a long word, but apart.
      return pieces.length === 1 ? pieces : [...pieces, { word: typed.word, prefix: false, inside: true }];
    });
  }
}

const standard = new Analyzer();

/** Columns without search options share one analyzer, which lets a search treat them alike. */
export function analyzerFor(options: SearchOptions): Analyzer {
  return options.normalize || options.tokenize || options.stopWords ? new Analyzer(options) : standard;
}
