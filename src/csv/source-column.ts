import { column as builders } from '../schema/column.js';
import { fail, show, SluiceError } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import type { Column } from '../schema/types.js';
import type { Cell } from '../schema/values.js';
import { NumberColumn } from '../storage/columns.js';
import { encodeRaw, fillFromCodes, type Filler } from '../table/create.js';
import { type DateReader, hasShortYear } from './dates.js';
import type { Grid, TextColumn } from './grid.js';
import { type DecimalMark, showsGrouping } from './numbers.js';
import { type Reading, readingsOf, type Texts } from './readings.js';
import { valueOfText } from './text-values.js';

export interface ColumnSettings {
  readonly name: string;
  /** From the schema. */
  readonly declared: Column | undefined;
  readonly decimal: DecimalMark | undefined;
  readonly dates: DateReader | undefined;
  readonly missing: ReadonlySet<string>;
}

/** What programs write for a missing value. In a column of numbers, dates or flags they can mean nothing else. */
const PLACEHOLDER = /^(?:#?n\/?a|nan|nat|null|none|\\N|[-–—])$/i;

function typedKind(column: Column): Reading['kind'] | undefined {
  if (column.options.parse) return undefined;
  if (column.family === 'ordinal') return column.kind === 'date' ? 'date' : undefined;
  return column.family === 'number' || column.family === 'boolean' ? column.family : undefined;
}

/** One column of a file, on its way into a table. */
export class SourceColumn {
  readonly name: string;
  /** More than one, until `settle` chooses; none for text. */
  readings: readonly Reading[] = [];
  private readonly grid: Grid;
  private readonly source: TextColumn;
  private readonly settings: ColumnSettings;
  /** Without surrounding space, and `null` where missing. */
  private readonly trimmed: Texts;

  constructor(grid: Grid, source: TextColumn, settings: ColumnSettings) {
    const { name, declared, decimal, dates, missing } = settings;
    const kind = declared && typedKind(declared);
    this.name = name;
    this.grid = grid;
    this.source = source;
    this.settings = settings;
    this.trimmed = source.texts.map((cell) => {
      const text = cell?.trim();
      return !text || (missing.size > 0 && missing.has(text)) || (kind && PLACEHOLDER.test(text))
        ? null
        : text;
    });
    const hints = { isDeclared: declared !== undefined, decimal, dates };
    if (kind) this.readings = readingsOf(kind, this.trimmed, hints);
    if (declared || this.trimmed.every((text) => text === null)) return;
    // A `dateFormat` such as yyyyMMdd claims what would otherwise be numbers.
    for (const tried of dates
      ? (['date', 'number', 'boolean'] as const)
      : (['number', 'date', 'boolean'] as const)) {
      if (this.readings.length === 0) this.readings = readingsOf(tried, this.trimmed, hints);
    }
  }

  /** Chooses between two readings, by the conventions that the file's other columns prove. It never guesses. */
  settle(proven: ReadonlySet<unknown>): void {
    const { readings, trimmed } = this;
    const [first, second] = readings;
    if (first?.kind === 'date' && !this.settings.dates) {
      const short = trimmed.findIndex(
        (text, code) => !Number.isNaN(first.values[code]) && hasShortYear(text!),
      );
      if (short >= 0)
        this.refuse(
          short,
          "its year has two digits. Pass dateFormat, such as 'dd/MM/yy' or 'MM/dd/yy', to read years from 1950 to 2049",
        );
    }
    const code = second ? first.values.findIndex((value, i) => !Object.is(value, second.values[i])) : -1;
    if (code < 0) return;
    const supported = readings.filter(({ convention }) => proven.has(convention));
    const chosen = supported.length === 1 ? supported[0] : this.customary(trimmed[code]!);
    if (chosen) this.readings = [chosen];
    else if (first.kind === 'number') {
      this.refuse(
        code,
        `it may be ${first.values[code]} or ${second.values[code]}. Pass decimal: '.' or ','`,
      );
    } else
      this.refuse(code, "the day or the month may come first. Pass dateFormat: 'dd/MM/yyyy' or 'MM/dd/yyyy'");
  }

  get column(): Column {
    const { declared } = this.settings;
    if (declared) return declared;
    const kind = this.readings[0]?.kind;
    const isMissing = (code: number): boolean => (kind ? this.trimmed[code] : this.textAt(code)) === null;
    const nullable =
      this.grid.length === 0 ||
      this.source.codes.indexOf(0) >= 0 ||
      this.trimmed.some((_, code) => code > 0 && isMissing(code));
    const build: (options: { nullable?: boolean }) => Column = builders[kind ?? 'text'];
    return build(nullable ? { nullable } : {});
  }

  readonly fill: Filler = (column, field) => {
    const { codes, texts } = this.source;
    const [reading] = this.readings;
    if (reading && column instanceof NumberColumn) {
      for (let row = 0; row < codes.length; row++) {
        const value = reading.values[codes[row]];
        if (Number.isNaN(value)) this.cellOf(field, codes[row], row);
        column.vector.push(value);
      }
    } else fillFromCodes(column, codes, texts.length, (code, row) => this.cellOf(field, code, row));
  };

  /** The reading that custom leaves no doubt about. */
  private customary(example: string): Reading | undefined {
    const [first, second] = this.readings;
    if (first.kind === 'date') return /^\d+\./.test(example) ? first : undefined;
    const hasPoint = example.includes('.');
    if (hasPoint && this.grid.delimiter !== ';') return first;
    return showsGrouping(this.trimmed.filter((text) => text !== null))
      ? hasPoint
        ? second
        : first
      : undefined;
  }

  private textAt(code: number): string | null {
    const text = this.source.texts[code];
    return text !== null && this.settings.missing.size > 0 && this.settings.missing.has(text.trim())
      ? null
      : text;
  }

  private cellOf(field: Field, code: number, row: number): Cell {
    const [reading] = this.readings;
    try {
      if (!reading)
        return encodeRaw(field, valueOfText(this.textAt(code), field, this.settings.decimal), undefined);
      const text = this.trimmed[code];
      const value = reading.values[code];
      if (text !== null && Number.isNaN(value))
        field.refuse(undefined, `cannot read ${show(text)} as a ${reading.kind}. ${ADVICE[reading.kind]}`);
      return field.encode(text === null ? null : value === 1, undefined);
    } catch (cause) {
      if (!(cause instanceof SluiceError)) throw cause;
      return fail(cause.code, `Line ${this.grid.lineOf(row)}: ${cause.message}`, { cause });
    }
  }

  private refuse(code: number, problem: string): never {
    const line = this.grid.lineOf(this.source.codes.indexOf(code));
    return fail(
      'AMBIGUOUS_DATA',
      `Line ${line}: Column ${show(this.name)} has ${show(this.trimmed[code])}, and ${problem}.`,
    );
  }
}

const ADVICE = {
  number: 'Correct it, or use column.string() to keep every character',
  date: 'Correct it, or pass dateFormat',
  boolean: 'Write true or false, or give the column a parse function',
};
