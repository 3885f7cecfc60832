import type { Analyzer } from '../schema/analyzer.js';
import { CodeLists } from '../storage/code-lists.js';
import type { CodedColumn } from '../storage/columns.js';
import type { Labels } from './postings.js';

/** The words of a text column. Each distinct value is split once, when a search first needs it. */
export class Words implements Labels {
  readonly lists: CodeLists = new CodeLists();
  readonly areWords = true;
  private readonly column: CodedColumn;
  private readonly analyzer: Analyzer;

  constructor(column: CodedColumn, analyzer: Analyzer) {
    this.column = column;
    this.analyzer = analyzer;
  }

  listOf(slot: number): number {
    const code = this.column.vector.data[slot];
    while (this.lists.length <= code) {
      const text = this.column.dictionary.values[this.lists.length] as string | null;
      this.lists.push(text === null ? [] : this.analyzer.terms(text));
    }
    return code;
  }
}
