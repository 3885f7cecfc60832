import { column as builders } from '../schema/column.js';
import { encodeRaw } from '../schema/encode-values.js';
import { fail, show, SluiceError } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import type { Column } from '../schema/types.js';
import type { Cell } from '../schema/values.js';
import { NumberColumn } from '../storage/columns.js';
import { fillFromCodes, type Filler } from '../table/load.js';
import { centuryDoubt, choose, type Doubt, type Evidence, isList } from './ambiguity.js';
import type { Grid } from './grid.js';
import { type Hints, inferReadings, type Kind, type Reading, readingsOf, type Texts } from './readings.js';
import type { TextColumn } from './text-column.js';
import { valueOfText } from './text-values.js';

export interface ColumnSettings extends Omit<Hints, 'isDeclared'> {
  readonly name: string;
  /** From the schema. */
  readonly declared: Column | undefined;
  readonly missing: ReadonlySet<string>;
}

/** What programs write for a missing value. Where the schema says number, date or flag, it can mean nothing else. */
const PLACEHOLDER = /^(?:#?n\/?a|nan|nat|null|none|\\N|[-–—])$/i;

const ADVICE = {
  number: 'Correct it, or use column.string() to keep every character',
  date: 'Correct it, or pass dateFormat',
  boolean: 'Write true or false, or give the column a parse function',
};

function kindOf({ family, kind, options }: Column): Kind | undefined {
  if (options.parse) return undefined;
  if (family === 'ordinal') return kind === 'date' ? kind : undefined;
  return family === 'number' || family === 'boolean' ? family : undefined;
}

/** One column of a file, on its way into a table. */
export class SourceColumn {
  readonly name: string;
  /** Up to two until `settle` chooses; none for text. */
  readings: readonly Reading[];
  private readonly grid: Grid;
  private readonly codes: TextColumn['codes'];
  private readonly settings: ColumnSettings;
  /** By code, and `null` where missing. */
  private readonly given: Texts;
  private readonly trimmed: Texts;

  constructor(grid: Grid, { texts, codes }: TextColumn, settings: ColumnSettings) {
    const { name, declared, missing } = settings;
    const kind = declared && kindOf(declared);
    const hints = { ...settings, isDeclared: declared !== undefined };
    const given =
      missing.size > 0 ? texts.map((text) => (text && missing.has(text.trim()) ? null : text)) : texts;
    const trimmed = given.map((cell) => {
      const text = cell?.trim();
      return !text || (kind && PLACEHOLDER.test(text)) ? null : text;
    });
    this.name = name;
    this.grid = grid;
    this.codes = codes;
    this.settings = settings;
    this.readings = kind ? readingsOf(kind, trimmed, hints) : declared ? [] : inferReadings(trimmed, hints);
    this.given = given;
    this.trimmed = trimmed;
  }

  private get texts(): Texts {
    return this.readings.length > 0 ? this.trimmed : this.given;
  }

  settle(evidence: Evidence): void {
    if (!this.settings.declared && isList(this.readings, evidence)) this.readings = [];
    if (this.readings.length === 0) return;
    const chosen = choose(this.readings, this.texts, evidence);
    if ('problem' in chosen) this.refuse(chosen);
    const doubt = this.settings.dateFormat ? undefined : centuryDoubt(chosen, this.texts);
    if (doubt) this.refuse(doubt);
    this.readings = [chosen];
  }

  infer(): Column {
    const [reading] = this.readings;
    const hasMissing = reading ? reading.values.includes(NaN, 1) : this.texts.includes(null, 1);
    const nullable = hasMissing || this.codes.length === 0 || this.codes.indexOf(0) >= 0;
    const build: (options: { nullable?: boolean }) => Column = builders[reading?.kind ?? 'text'];
    return build(nullable ? { nullable } : {});
  }

  readonly fill: Filler = (column, field) => {
    const { codes, texts } = this;
    const [reading] = this.readings;
    if (!reading || !(column instanceof NumberColumn)) {
      // A slice of the file's text keeps all of it in memory, and a copy does not.
      const own = structuredClone(texts);
      return fillFromCodes(column, codes, own.length, (code, row) => this.cellOf(field, own, code, row));
    }
    const mayRefuse = reading.failures > 0 || !field.nullable;
    const numbers = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) {
      numbers[row] = reading.values[codes[row]];
      if (mayRefuse && Number.isNaN(numbers[row])) this.cellOf(field, texts, codes[row], row);
    }
    column.vector.pushAll(numbers);
  };

  private cellOf(field: Field, texts: Texts, code: number, row: number): Cell {
    const [reading] = this.readings;
    const text = texts[code];
    try {
      if (!reading) return encodeRaw(field, valueOfText(text, field, this.settings.decimal), undefined);
      if (text === null) return field.encode(null, undefined);
      const { kind, values } = reading;
      if (Number.isNaN(values[code]))
        field.refuse(undefined, `cannot read ${show(text)} as a ${kind}. ${ADVICE[kind]}`);
      return kind === 'boolean' ? values[code] === 1 : values[code];
    } catch (cause) {
      if (!(cause instanceof SluiceError)) throw cause;
      return fail(cause.code, `Line ${this.grid.lineOf(row)}: ${cause.message}`, { cause });
    }
  }

  private refuse({ code, problem }: Doubt): never {
    const line = this.grid.lineOf(this.codes.indexOf(code));
    return fail(
      'AMBIGUOUS_DATA',
      `Line ${line}: Column ${show(this.name)} has ${show(this.texts[code])}, and ${problem}.`,
    );
  }
}
