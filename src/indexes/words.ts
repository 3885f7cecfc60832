import type { Analyzer } from '../schema/analyzer.js';
import { CodeLists } from '../storage/code-lists.js';
import type { CodedColumn } from '../storage/columns.js';
import type { Dictionary } from '../storage/dictionary.js';
import { AsciiSplitter } from './ascii-splitter.js';
import type { Labels } from './postings.js';

/** So many values, and one for every eight rows, are split without asking whether that pays. */
const FEW = 4096;
/** From so many values on, words come again often enough for a splitter to pay. */
const MANY = 1024;

/** Compaction may keep a column's dictionary, whose values then need not be split again. */
const known = new WeakMap<Dictionary, CodeLists>();

/** The words of a text column. Each distinct value is split once, when searches have shown a need for it. */
export class Words implements Labels {
  readonly lists: CodeLists;
  readonly areWords = true;
  private readonly column: CodedColumn;
  private readonly analyzer: Analyzer;

  constructor(column: CodedColumn, analyzer: Analyzer) {
    this.column = column;
    this.analyzer = analyzer;
    this.lists = known.get(column.dictionary) ?? new CodeLists();
    known.set(column.dictionary, this.lists);
  }

  /** Tests one row. Until an index has had most values split, it looks at the text itself. */
  has(slot: number, piece: string, test: (word: string) => boolean): boolean {
    const { vector, dictionary } = this.column;
    const code = vector.data[slot];
    const unsplit = dictionary.size - this.lists.length;
    if (code < this.lists.length || unsplit < FEW + (vector.length >> 3))
      return this.lists.some(this.listOf(slot), test as (label: unknown) => boolean);
    return code > 0 && this.analyzer.hasTerm(dictionary.values[code] as string, piece, test);
  }

  listOf(slot: number): number {
    const code = this.column.vector.data[slot];
    if (code >= this.lists.length) this.splitUpTo(code + 1);
    return code;
  }

  complete(): void {
    const { size } = this.column.dictionary;
    const isQuick = this.analyzer.isStandard && size - this.lists.length > MANY;
    this.lists.reserve(size);
    this.splitUpTo(
      size,
      isQuick ? new AsciiSplitter(this.lists.dictionary, size - this.lists.length) : undefined,
    );
  }

  private splitUpTo(end: number, splitter?: AsciiSplitter): void {
    const { lists } = this;
    while (lists.length < end) {
      const text = this.column.dictionary.values[lists.length] as string | null;
      const codes = text === null ? [] : splitter?.codesOf(text);
      if (codes) lists.pushCodes(codes);
      else lists.push(this.analyzer.terms(text!));
    }
  }
}
