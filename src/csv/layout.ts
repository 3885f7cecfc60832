import Papa from 'papaparse';
import { parseIsoDate } from '../schema/dates.js';
import { readNumber } from './numbers.js';

/** How a file is divided into cells, and where its table starts. */
export interface Layout {
  readonly delimiter: string;
  /** How many rows that are not blank stand above the header. */
  readonly titleRows: number;
}

/** In order of preference: the later ones are more often part of a value. */
const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_LENGTH = 200_000;
const SAMPLE_ROWS = 200;

export const isFilled = (cell: string): boolean => cell.trim() !== '';

/** A year may head a column; other numbers and dates are data. */
function isData(cell: string): boolean {
  const text = cell.trim();
  const isNumber = (readNumber(text, '.') ?? readNumber(text, ',')) !== undefined;
  return isNumber ? !/^(?:19|20)\d\d$/.test(text) : parseIsoDate(text) !== undefined;
}

/** The most frequent value; of equals, the first. */
function commonest(values: readonly number[]): number {
  const countOf = (value: number): number => values.filter((other) => other === value).length;
  return values.reduce((best, value) => (countOf(value) > countOf(best) ? value : best), values[0]);
}

/** A title is narrower than the table, or padded with empty cells, and a row of names follows it. */
function headerOf(rows: readonly string[][]): number {
  const wide = rows.filter((row) => row.length > 1);
  const length = commonest(wide.map((row) => row.length));
  const used = new Set(
    wide.flatMap((row) => row.flatMap((cell, i) => (row.length === length && isFilled(cell) ? i : []))),
  );
  const header = rows.findIndex(
    (row) => row.length >= used.size && row.filter(isFilled).length * 2 > used.size,
  );
  if (header <= 0) return 0;
  // A table that was saved with its index has no name for its first column.
  const isTitled = isFilled(rows[0][0]) || rows[0].filter(isFilled).length < used.size - 1;
  const isBelowLoneCells = rows.slice(0, header).every((row) => row.filter(isFilled).length === 1);
  const isNames = isBelowLoneCells && !isData(rows[header][0]) ? true : !rows[header].some(isData);
  return isTitled && isNames && header < rows.length - 1 ? header : 0;
}

function tryDelimiter(sample: string, delimiter: string): Layout & { agreement: number } {
  const { data, errors } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: SAMPLE_ROWS });
  const rows = data.filter((row) => row.some(isFilled));
  const titleRows = headerOf(rows);
  const [header = [], ...body] = rows.slice(titleRows);
  const agreeing = body.filter((row) => row.length === header.length).length;
  const isQuotedWell = !errors.some(({ code }) => code === 'InvalidQuotes');
  const agreement = header.length > 1 ? (1 + agreeing) / rows.length / (isQuotedWell ? 1 : 2) : 0;
  return { delimiter, titleRows, agreement };
}

/** The layout under which most rows have as many cells as the header; `undefined` for a single column. */
export function detectLayout(text: string, delimiter: string | undefined): Layout | undefined {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const best = (delimiter ? [delimiter] : DELIMITERS)
    .map((candidate) => tryDelimiter(sample, candidate))
    .reduce((leader, layout) => (layout.agreement > leader.agreement ? layout : leader));
  return best.agreement > 0 || delimiter ? best : undefined;
}
