import type { Table } from '../query/table.js';
import { fail, show } from '../schema/errors.js';
import { Fields } from '../schema/fields.js';
import type { Schema } from '../schema/types.js';
import { checkOptions, isPlainObject } from '../schema/values.js';
import { loadTable } from '../table/create.js';
import { type DateReader, datesLike } from './dates.js';
import { readGrid } from './grid.js';
import { distinctNames, schemaNames } from './headers.js';
import { SourceColumn } from './source-column.js';

export interface CsvOptions<S extends Schema = Schema> {
  /** Inferred from every row when left out. */
  readonly schema?: S;
  /** A date-fns pattern such as `'dd/MM/yyyy'`, or one for each named column. */
  readonly dateFormat?: string | { readonly [column: string]: string };
  /** The decimal mark, for a file that does not show which it uses. */
  readonly decimal?: '.' | ',';
  /** Found among tab, semicolon, comma and bar when left out. */
  readonly delimiter?: string;
  /** What stands for a missing value beside an empty cell, such as `['NA']`. */
  readonly missing?: readonly string[];
}

const SAVE_AGAIN = 'Save the file as "CSV UTF-8", or decode it yourself and pass the text';

function textOf(input: unknown): string {
  if (typeof input === 'string') return input.replace(/^\ufeff/, '');
  if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) {
    fail('INVALID_VALUE', `fromCsv takes a string, a Uint8Array or an ArrayBuffer, not ${show(input)}.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(input as ArrayBuffer);
  } catch (cause) {
    if (cause instanceof TypeError)
      fail('INVALID_FILE', `The CSV is not UTF-8 text. ${SAVE_AGAIN}.`, { cause });
    return fail('LIMIT_EXCEEDED', 'The CSV is longer than a string can be. Split it, or use Arrow.', {
      cause,
    });
  }
}

function checkCsvOptions(options: CsvOptions): void {
  checkOptions(options, ['schema', 'dateFormat', 'decimal', 'delimiter', 'missing'], "fromCsv's options");
  const { decimal = '.', delimiter = ',', missing = [] } = options;
  const refuse = (name: keyof CsvOptions, expected: string): never =>
    fail('INVALID_VALUE', `${name} must be ${expected}, not ${show(options[name])}.`);
  if (decimal !== '.' && decimal !== ',') refuse('decimal', "'.' or ','");
  if (typeof delimiter !== 'string' || !/^[^"\r\n\ufeff]+$/.test(delimiter))
    refuse('delimiter', "text such as ';'");
  if (!Array.isArray(missing) || missing.some((text) => typeof text !== 'string'))
    refuse('missing', 'an array of strings');
}

function dateReaders(
  dateFormat: CsvOptions['dateFormat'],
  names: readonly string[],
): Map<string, DateReader> {
  if (dateFormat === undefined) return new Map();
  const formats = isPlainObject(dateFormat)
    ? Object.entries(dateFormat)
    : names.map((name) => [name, dateFormat] as const);
  for (const [name] of formats) {
    if (!names.includes(name))
      fail('UNKNOWN_COLUMN', `dateFormat names ${show(name)}, and the file has ${show(names)}.`);
  }
  return new Map(formats.map(([name, format]) => [name, datesLike(format)]));
}

/**
 * The table in CSV text, or in its UTF-8 bytes.
 *
 * @example
 * const orders = fromCsv(await file.arrayBuffer(), { dateFormat: 'dd/MM/yyyy' });
 */
export function fromCsv<const S extends Schema = Schema>(
  input: string | Uint8Array | ArrayBuffer,
  options: CsvOptions<S> = {},
): Table<S> {
  checkCsvOptions(options);
  const { schema, dateFormat, decimal, delimiter } = options;
  const fields = schema === undefined ? undefined : new Fields(schema);
  const text = textOf(input);
  if (text.includes('\0'))
    fail('INVALID_FILE', `The CSV is not UTF-8 text: it has zero bytes. ${SAVE_AGAIN}.`);

  const grid = readGrid(text, delimiter);
  const headers = distinctNames(grid.columns.map(({ header }) => header));
  const names = fields ? schemaNames(headers, fields) : headers;
  const dates = dateReaders(dateFormat, names);
  const missing = new Set(options.missing);
  const sources = names.flatMap((name, index) => {
    const declared = fields?.get(name).column;
    if (declared?.options.from) return [];
    return new SourceColumn(grid, grid.columns[index], {
      name,
      declared,
      decimal,
      dates: dates.get(name),
      missing,
    });
  });
  const proven = new Set(
    sources.flatMap(({ readings }) => (readings.length === 1 ? readings[0].convention : [])),
  );
  for (const source of sources) source.settle(proven);

  return loadTable(
    schema ?? Object.fromEntries(sources.map(({ name, column }) => [name, column])),
    grid.length,
    new Map(sources.map(({ name, fill }) => [name, fill])),
  ) as unknown as Table<S>;
}
