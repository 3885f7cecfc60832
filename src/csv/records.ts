import Papa from 'papaparse';
import { fail } from '../schema/errors.js';

/** Text has none, so it never splits a row. */
const NO_DELIMITER = '\0';
const STRAY_QUOTE = 'has a stray or unclosed quote. Quote the whole cell, and double a quote inside it';

/** From 1. */
export function lineAt(text: string, position: number): number {
  return text.slice(0, position).split('\n').length;
}

export function refuseLine(text: string, position: number, problem: string): never {
  return fail('INVALID_FILE', `Line ${lineAt(text, position)} of the CSV ${problem}.`);
}

/** Visits each row of cells with its position in the text. */
export function readRecords(
  text: string,
  delimiter: string | undefined,
  visit: (cells: string[], start: number) => void,
): void {
  let start = 0;
  Papa.parse<string[]>(text, {
    delimiter: delimiter ?? NO_DELIMITER,
    newline: '\n',
    // Its fast mode splits the whole text into lines first, and is the slower one.
    fastMode: false,
    step: ({ data: cells, errors, meta: { cursor } }) => {
      if (errors.length > 0) refuseLine(text, start, STRAY_QUOTE);
      if (text[cursor - 2] === '\r') cells.push(cells.pop()!.replace(/\r$/, ''));
      visit(cells, start);
      start = cursor;
    },
  });
}
