import type { Table } from '../query/table.js';
import { fail, show } from '../schema/errors.js';
import { Fields } from '../schema/fields.js';
import type { Schema } from '../schema/types.js';
import { checkOptions, isPlainObject } from '../schema/values.js';
import { loadTable } from '../table/load.js';
import { checkDateFormat } from './dates.js';
import { Grid } from './grid.js';
import { distinctNames, schemaNames } from './headers.js';
import { refuseLine } from './records.js';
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

/** The pattern for each of the named columns. */
function dateFormats(dateFormat: CsvOptions['dateFormat'], names: readonly string[]): (string | undefined)[] {
  if (!isPlainObject(dateFormat)) {
    const format = dateFormat === undefined ? undefined : checkDateFormat(dateFormat);
    return names.map(() => format);
  }
  const unknown = Object.keys(dateFormat).find((name) => !names.includes(name));
  if (unknown !== undefined)
    fail('UNKNOWN_COLUMN', `dateFormat names ${show(unknown)}, and the file has ${show(names)}.`);
  return names.map((name) =>
    Object.hasOwn(dateFormat, name) ? checkDateFormat(dateFormat[name]) : undefined,
  );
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
  const nul = text.indexOf('\0');
  if (nul >= 0)
    refuseLine(
      text,
      nul,
      `has a NUL character. If it is a stray one, remove it. If not, the file is not UTF-8 text. ${SAVE_AGAIN}`,
    );

  const grid = new Grid(text, delimiter);
  const columns = grid.columns();
  const headers = distinctNames(columns.map(({ header }) => header));
  const names = fields ? schemaNames(headers, fields) : headers;
  const formats = dateFormats(dateFormat, names);
  const missing = new Set(options.missing);
  const sources = names.flatMap((name, i) => {
    const declared = fields?.get(name).column;
    if (declared?.options.from) return [];
    return new SourceColumn(grid, columns[i], { name, declared, decimal, dateFormat: formats[i], missing });
  });
  const proven = new Set(
    sources.map(({ readings }) => (readings.length === 1 ? readings[0].convention : undefined)),
  );
  for (const source of sources) source.settle({ proven, delimiter: grid.layout.delimiter });

  return loadTable(
    schema ?? Object.fromEntries(sources.map((source) => [source.name, source.infer()])),
    grid.length,
    new Map(sources.map(({ name, fill }) => [name, fill])),
  ) as unknown as Table<S>;
}
