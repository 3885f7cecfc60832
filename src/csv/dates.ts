import { utc } from '@date-fns/utc';
import { format as formatDate } from 'date-fns/format';
import { parse } from 'date-fns/parse';
import { parseIsoDate } from '../schema/dates.js';
import { fail, messageOf, show } from '../schema/errors.js';

export type DateOrder = 'day' | 'month';

/** Gives epoch milliseconds, or `undefined` for text that is no date. */
export type DateReader = (text: string) => number | undefined;

/** Puts a two-digit year between 1950 and 2049, whatever today is. */
const REFERENCE = Date.UTC(2000, 0, 1);
/** No two of its parts are equal, so a misreading shows. */
const SAMPLE = Date.UTC(2011, 2, 5, 17, 48, 39);
const LONGEST_DATE = 64;

const TIME =
  /(?:,? +(?:at )?|T)(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)?\s?(?:([AP])\.?M\.?)? ?(?:Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const DAY_PARTS =
  /^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/. ,]+(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/. ,]+(\d{1,4})$/i;
const EAST_ASIAN_DAY = /^(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]$/;
/** A season, a version, a sort code or a list may read as a date. */
const DOUBTFUL =
  /^(?:\d{4}-\d\d|\d\d-\d\d-\d\d|\d+[ ,]+\d+[ ,]+\d+|(?!\d\d\.\d\d\.)\d\d?\.\d+\.\d\d|\d{4}\.\d+\.\d)$/;

function parseAs(text: string, format: string): number | undefined {
  const date = parse(text, format, REFERENCE, { in: utc });
  // `yyyy` takes "23" for the year 23.
  return date.getUTCFullYear() >= 1000 ? date.getTime() : undefined;
}

/** A date without a time, in any of the usual spellings. */
function readDay(text: string, order: DateOrder): number | undefined {
  const parts = (DAY_PARTS.exec(text.replace(WEEKDAY, '')) ?? EAST_ASIAN_DAY.exec(text))?.slice(1);
  if (!parts) return undefined;
  const named = parts.findIndex((part) => /^[a-z]/i.test(part));
  const month = named < 0 ? 'M' : 'MMMM';
  const year = parts[2].length === 2 ? 'yy' : 'yyyy';
  const isMonthFirst = named < 0 ? order === 'month' : named === 0;
  const yearLast = isMonthFirst ? `${month} d ${year}` : `d ${month} ${year}`;
  return parseAs(
    parts.join(' ').replace(/\bsept\b/i, 'Sep'),
    /^\d{4}/.test(parts[0]) ? `yyyy ${month} d` : yearLast,
  );
}

/** Milliseconds from midnight UTC, of text that `TIME` matches. */
function readTime(text: string): number | undefined {
  const [, hours, minutes, seconds = '', half, zone = ''] = TIME.exec(text)!;
  if (half && Number(hours) > 12) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : Number(hours);
  return parseIsoDate(`1970-01-01T${String(hour).padStart(2, '0')}:${minutes}${seconds}${zone}`);
}

function remembering(read: DateReader): DateReader {
  const known = new Map<string, number | undefined>();
  return (text) => {
    let instant = known.get(text);
    if (instant === undefined && !known.has(text)) known.set(text, (instant = read(text)));
    return instant;
  };
}

/** Reads a day with any usual time after it. date-fns is slow, so it sees each day once. */
function withTimes(parseDay: DateReader): DateReader {
  const [dayOf, timeOf] = [remembering(parseDay), remembering(readTime)];
  return (text) => {
    if (text.length > LONGEST_DATE) return undefined;
    const at = text.search(TIME);
    if (at < 0) return dayOf(text);
    const [day, time] = [dayOf(text.slice(0, at)), timeOf(text.slice(at))];
    return day === undefined || time === undefined ? undefined : day + time;
  };
}

/** Reads ISO 8601 and the usual spellings. Text that may be something else needs `isDeclared`. */
export function usualDates(order: DateOrder, isDeclared: boolean): DateReader {
  const read = withTimes((text) => readDay(text, order));
  return (text) => {
    if (!isDeclared && DOUBTFUL.test(text)) return undefined;
    return parseIsoDate(text) ?? (isDeclared && /^-?\d{12,13}$/.test(text) ? Number(text) : read(text));
  };
}

/** The date-fns pattern that the option `dateFormat` means. */
export function checkDateFormat(pattern: unknown): string {
  try {
    // Many write DD/MM/YYYY, which to date-fns is a day of the year and a week-numbering year.
    const format = (pattern as string).replace(/'[^']*'|Y+|D+/g, (token) =>
      token[0] === "'" ? token : token.toLowerCase(),
    );
    const read = parseAs(formatDate(SAMPLE, format, { in: utc }), format);
    if (new Date(read ?? NaN).toJSON()?.startsWith('2011-03')) return format;
    throw new Error('It needs a year (yyyy) and a month (MM)');
  } catch (cause) {
    const problem = `dateFormat ${show(pattern)} is not a date-fns pattern such as 'dd/MM/yyyy'`;
    return fail('INVALID_VALUE', `${problem}. ${messageOf(cause)}.`, { cause });
  }
}

/** Reads a date-fns pattern, and the usual spellings in that pattern's order of day and month. */
export function datesLike(format: string, isDeclared: boolean): DateReader {
  const sample = formatDate(SAMPLE, format, { in: utc });
  const instant = parseAs(sample, format)!;
  const asFormat: DateReader = (text) => parseAs(text, format);
  const exact = instant === Date.UTC(2011, 2, 5) ? withTimes(asFormat) : asFormat;
  const usual = usualDates(/d.*M/.test(format) ? 'day' : 'month', isDeclared);
  // The usual spellings are read much faster, so they go first where they mean the same.
  const [first, second] = usual(sample) === instant ? [usual, exact] : [exact, usual];
  return (text) => first(text) ?? second(text);
}

/** Whether a date's year has two digits that spreadsheets and POSIX put in different centuries. */
export function hasOpenCentury(text: string, instant: number): boolean {
  if (/^\d{4}/.test(text)) return false;
  const year = new Date(instant).getUTCFullYear() % 100;
  return year >= 30 && year <= 68 && !/\d{4}/.test(text.replace(TIME, ''));
}
