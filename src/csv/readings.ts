import { type DateOrder, datesLike, usualDates } from './dates.js';
import { areIpAddresses, type DecimalMark, isCode, readAmount, readNumber, unitOf } from './numbers.js';

export type Kind = 'number' | 'date' | 'boolean';
export type Convention = DecimalMark | DateOrder | undefined;

/** One way to read a column. A file follows one `convention` in all its columns. */
export interface Reading {
  readonly kind: Kind;
  readonly convention: Convention;
  /** By code; `NaN` where a cell is missing or cannot be read. */
  readonly values: Float64Array;
  /** How many distinct texts it cannot read. */
  readonly failures: number;
}

/** What is known of how a column is written. */
export interface Hints {
  /** The schema gives the type, so doubtful spellings are taken as that type. */
  readonly isDeclared: boolean;
  readonly decimal: DecimalMark | undefined;
  readonly dateFormat: string | undefined;
}

export type Texts = readonly (string | null)[];
type Read = (text: string) => number | undefined;
type Readers = (texts: Texts, hints: Hints) => [Convention, Read][];

const some = (texts: Texts, pattern: RegExp): boolean =>
  texts.some((text) => text !== null && pattern.test(text));

const numberReaders: Readers = (texts, { isDeclared, decimal }) => {
  if (!isDeclared && areIpAddresses(texts)) return [];
  const unit = unitOf(texts.find((text) => text !== null) ?? '');
  const hasMarks = some(texts, /[.,．，]/);
  // Among bare integers, "(212)" and "2-" are more likely an area code and a grade.
  const isAmount = isDeclared || hasMarks || unit !== '';
  const reader =
    (mark: DecimalMark): Read =>
    (text) => {
      if (!isDeclared && isCode(text)) return undefined;
      if (text === 'NaN') return NaN;
      return isAmount ? readAmount(text, mark, unit) : readNumber(text, mark);
    };
  if (decimal || !hasMarks) return [[undefined, reader(decimal ?? '.')]];
  return (['.', ','] as const).map((mark) => [mark, reader(mark)]);
};

const dateReaders: Readers = (texts, { isDeclared, dateFormat }) => {
  if (dateFormat) return [[undefined, datesLike(dateFormat, isDeclared)]];
  if (!some(texts, /^(?:[a-z]+\.?,? )?\d\d?[-/. ]+\d\d?[-/. ]/i))
    return [[undefined, usualDates('day', isDeclared)]];
  return (['day', 'month'] as const).map((order) => [order, usualDates(order, isDeclared)]);
};

const booleanReaders: Readers = (_, { isDeclared }) => {
  const [yes, no] = isDeclared ? [/^(?:true|yes|[ty1])$/i, /^(?:false|no|[fn0])$/i] : [/^true$/i, /^false$/i];
  return [[undefined, (text) => (yes.test(text) ? 1 : no.test(text) ? 0 : undefined)]];
};

const READERS = { number: numberReaders, date: dateReaders, boolean: booleanReaders };

/** Gives up at the first text that it cannot read, unless it `goesOn`. */
function readAll(
  texts: Texts,
  read: Read,
  goesOn: boolean,
): Pick<Reading, 'values' | 'failures'> | undefined {
  const values = new Float64Array(texts.length);
  let failures = 0;
  for (let code = 0; code < texts.length; code++) {
    const text = texts[code];
    const value = text === null ? NaN : read(text);
    if (value === undefined && !goesOn) return undefined;
    if (value === undefined) failures++;
    values[code] = value ?? NaN;
  }
  return { values, failures };
}

/** The ways to read trimmed texts as one kind that leave the fewest unread. */
export function readingsOf(kind: Kind, texts: Texts, hints: Hints): Reading[] {
  const readers = READERS[kind](texts, hints);
  const readEach = (goesOn: boolean): Reading[] =>
    readers.flatMap(([convention, read]) => {
      const outcome = readAll(texts, read, goesOn);
      return outcome ? { kind, convention, ...outcome } : [];
    });
  const faultless = readEach(false);
  if (faultless.length > 0 || !hints.isDeclared) return faultless;
  // The error should name a cell that the likeliest reading fails on.
  const readings = readEach(true);
  const fewest = Math.min(...readings.map(({ failures }) => failures));
  return readings.filter(({ failures }) => failures === fewest);
}

/** The readings of the first kind that reads every text; none for a column of text. */
export function inferReadings(texts: Texts, hints: Hints): Reading[] {
  // A `dateFormat` such as yyyyMMdd claims what would otherwise be numbers.
  const withDigits: Kind[] = hints.dateFormat ? ['date', 'number'] : ['number', 'date'];
  const kinds: Kind[] = some(texts, /[\d０-９]/) ? withDigits : some(texts, /./) ? ['boolean'] : [];
  for (const kind of kinds) {
    const readings = readingsOf(kind, texts, hints);
    if (readings.length > 0) return readings;
  }
  return [];
}
