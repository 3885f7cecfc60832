import Papa from 'papaparse';
import { fail, show } from '../schema/errors.js';
import { checkLimit } from '../schema/limits.js';
import { CodedColumn } from '../storage/columns.js';
import { NumberVector } from '../storage/number-vector.js';
import { detectLayout, isFilled } from './layout.js';

/** A column of a file. Each distinct text is kept once, so that it is also examined and converted once. */
export interface TextColumn {
  readonly header: string;
  /** By code; `null` is an empty cell. */
  readonly texts: readonly (string | null)[];
  readonly codes: ArrayLike<number> & { indexOf(code: number): number };
}

/** The cells of a file's table, as text. */
export interface Grid {
  /** `undefined` in a file of one column. */
  readonly delimiter: string | undefined;
  readonly columns: readonly TextColumn[];
  readonly length: number;
  /** The line, from 1, on which a row starts. */
  readonly lineOf: (row: number) => number;
}

/** Excel's way to name the delimiter, on a first line of its own. */
const SEP_LINE = /^"?sep=([^"\r\n])"?[^\w\n]*(?=\n)/i;
/** Text has none, so it never splits a row. */
const NO_DELIMITER = '\0';

const QUOTE_ADVICE = 'A quoted cell ends with a quote, and a quote inside it is doubled ("")';

export function readGrid(source: string, givenDelimiter: string | undefined): Grid {
  const unified = /^[^\n]*\r/.test(source) ? source.replace(/\r\n?/g, '\n') : source;
  const text = unified.replace(SEP_LINE, '');
  const layout = detectLayout(text, givenDelimiter ?? SEP_LINE.exec(unified)?.[1]);
  const starts = new NumberVector();
  const lineAt = (position: number): number => text.slice(0, position).split('\n').length;
  let titleRows = layout?.titleRows ?? 0;
  let headers: string[] | undefined;
  let cells: CodedColumn[] = [];
  let isPadded = false;
  let start = 0;

  function refuse(problem: string): never {
    return fail('INVALID_FILE', `Line ${lineAt(start)} of the CSV ${problem}.`);
  }

  function addRow(row: string[]): void {
    if (
      row.length !== cells.length &&
      (row.length < headers!.map(isFilled).lastIndexOf(true) + 1 || row.slice(cells.length).some(isFilled))
    ) {
      const advice =
        row.length > cells.length
          ? 'Quote a value that holds the delimiter'
          : 'Complete the row, or remove it';
      refuse(`has ${row.length} cells, and the header has ${cells.length}: ${show(row)}. ${advice}`);
    }
    checkLimit('rows', starts.length + 1, 'rows');
    starts.push(start);
    for (let i = 0; i < cells.length; i++) cells[i].push((isPadded ? row[i]?.trim() : row[i]) || null);
  }

  Papa.parse<string[]>(text, {
    delimiter: layout?.delimiter ?? NO_DELIMITER,
    newline: '\n',
    step({ data: row, errors, meta }) {
      if (errors.length > 0) refuse(`has a stray or unclosed quote. ${QUOTE_ADVICE}`);
      if (text[meta.cursor - 2] === '\r') row[row.length - 1] = row[row.length - 1].replace(/\r$/, '');
      if (row.some(isFilled)) {
        if (headers) addRow(row);
        else if (titleRows-- === 0) {
          checkLimit('columns', row.length, 'columns');
          headers = row.map((cell) => cell.trim());
          isPadded = row.some((cell, i) => cell !== headers![i]);
          cells = row.map(() => new CodedColumn());
        }
      }
      start = meta.cursor;
    },
  });
  if (!headers) fail('INVALID_FILE', 'The CSV is empty. It needs a header row at least.');

  const columns = cells.map(({ dictionary, vector }, i) => ({
    header: headers![i],
    texts: dictionary.values as (string | null)[],
    codes: vector.data.subarray(0, vector.length),
  }));
  return {
    delimiter: layout?.delimiter,
    // Spreadsheets save columns that once held something.
    columns: columns.filter(
      ({ header, texts }) => header !== '' || texts.some((cell) => cell && isFilled(cell)),
    ),
    length: starts.length,
    lineOf: (row) => lineAt(starts.get(row)),
  };
}
