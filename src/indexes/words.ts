import type { Analyzer } from '../schema/analyzer.js';
import { CodeLists } from '../storage/code-lists.js';
import type { CodedColumn } from '../storage/columns.js';
import type { Dictionary } from '../storage/dictionary.js';
import type { Store } from '../storage/store.js';
import { AsciiSplitter } from './ascii-splitter.js';
import type { Labels } from './postings.js';

/** So many values, and one for every eight rows, are split without asking whether that pays. */
const FEW = 4096;
/** From so many values on, words come again often enough for a splitter to pay. */
const MANY = 1024;

interface Split {
  readonly lists: CodeLists;
  /** What a custom analyzer threw, by code. Such a value has no words, and is an error only in a live row. */
  readonly failures: Map<number, unknown>;
}

/** Compaction may keep a column's dictionary, whose values then need not be split again. */
const known = new WeakMap<Dictionary, Split>();

/** The words of a text column. Each distinct value is split once, when searches have shown a need for it. */
export class Words implements Labels {
  readonly lists: CodeLists;
  readonly areWords = true;
  private readonly failures: Split['failures'];
  private readonly store: Store;
  private readonly column: CodedColumn;
  private readonly analyzer: Analyzer;

  constructor(store: Store, column: CodedColumn, analyzer: Analyzer) {
    const split = known.get(column.dictionary) ?? { lists: new CodeLists(), failures: new Map() };
    known.set(column.dictionary, split);
    this.lists = split.lists;
    this.failures = split.failures;
    this.store = store;
    this.column = column;
    this.analyzer = analyzer;
  }

  /** Tests one row. Until an index has had most values split, it looks at the text itself. */
  has(slot: number, piece: string, test: (word: string) => boolean): boolean {
    const { vector, dictionary } = this.column;
    const code = vector.data[slot];
    const unsplit = dictionary.size - this.lists.length;
    if (code < this.lists.length || unsplit < FEW + (vector.length >> 3))
      return this.lists.some(this.listOf(slot), test as (label: unknown) => boolean);
    try {
      return code > 0 && this.analyzer.hasTerm(dictionary.values[code] as string, piece, test);
    } catch (error) {
      if (this.store.isLive(slot)) throw error;
      return false;
    }
  }

  listOf(slot: number): number {
    const { lists, failures } = this;
    const code = this.column.vector.data[slot];
    if (code >= lists.length) this.splitUpTo(code + 1);
    if (failures.size === 0 || !failures.has(code) || !this.store.isLive(slot)) return code;
    // The next search tries this value again.
    lists.length = code;
    throw failures.get(code);
  }

  complete(): void {
    const { lists } = this;
    const { size } = this.column.dictionary;
    lists.reserve(size);
    if (this.analyzer.isStandard && size - lists.length > MANY)
      this.splitUpTo(size, new AsciiSplitter(lists.dictionary, size - lists.length));
  }

  private splitUpTo(end: number, splitter?: AsciiSplitter): void {
    const { lists } = this;
    while (lists.length < end) {
      const text = this.column.dictionary.values[lists.length] as string | null;
      const codes = text === null ? [] : splitter?.codesOf(text);
      if (codes) lists.pushCodes(codes);
      else lists.push(this.termsOf(text!, lists.length));
    }
  }

  private termsOf(text: string, code: number): string[] {
    this.failures.delete(code);
    try {
      return this.analyzer.terms(text);
    } catch (error) {
      this.failures.set(code, error);
      return [];
    }
  }
}
