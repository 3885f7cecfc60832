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

const TIME =
  /(?:,? +(?:at )?|T)(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)?\s?(?:([AP])\.?M\.?)? ?(?:Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const DATE_PARTS =
  /^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/. ,]+(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/. ,]+(\d{1,4})$/i;
const LONGEST_DATE = 64;

function parseAs(text: string, format: string): number | undefined {
  const date = parse(text, format, REFERENCE, { in: utc });
  // `yyyy` takes "23" for the year 23.
  return date.getUTCFullYear() >= 1000 ? date.getTime() : undefined;
}

/** A date without a time, in any of the usual spellings. */
function readDay(text: string, order: DateOrder): number | undefined {
  const parts = DATE_PARTS.exec(text.replace(WEEKDAY, ''))?.slice(1);
  if (!parts) return undefined;
  const named = parts.findIndex((part) => /^[a-z]/i.test(part));
  const year = parts[2].length === 2 ? 'yy' : 'yyyy';
  const month = named < 0 ? 'M' : 'MMMM';
  const isMonthFirst = named < 0 ? order === 'month' : named === 0;
  const format = /^\d{4}/.test(parts[0])
    ? `yyyy ${month} d`
    : `${isMonthFirst ? `${month} d` : `d ${month}`} ${year}`;
  // date-fns would take a mere initial, or any word's first three letters, for a month.
  return parseAs(parts.join(' ').replace(/\bsept\b/i, 'Sep'), format);
}

/** Milliseconds from midnight UTC, of a match of `TIME`. */
function readTime([, hours, minutes, seconds = '', half, zone = '']: RegExpExecArray): number | undefined {
  if (half && Number(hours) > 12) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : Number(hours);
  return parseIsoDate(`1970-01-01T${String(hour).padStart(2, '0')}:${minutes}${seconds}${zone}`);
}

/** Reads ISO 8601, and a day that `parseDay` reads with any usual time after it. Each day is parsed once. */
function withTimes(parseDay: DateReader): DateReader {
  const days = new Map<string, number | undefined>();
  return (text) => {
    if (text.length > LONGEST_DATE) return undefined;
    const iso = parseIsoDate(text);
    if (iso !== undefined) return iso;
    const time = TIME.exec(text);
    const dayText = time ? text.slice(0, time.index) : text;
    if (!days.has(dayText)) days.set(dayText, parseDay(dayText));
    const [day, sinceMidnight] = [days.get(dayText), time ? readTime(time) : 0];
    return day === undefined || sinceMidnight === undefined ? undefined : day + sinceMidnight;
  };
}

export function usualDates(order: DateOrder): DateReader {
  return withTimes((text) => readDay(text, order));
}

/** Reads a date-fns pattern, or else the usual spellings in that pattern's order of day and month. */
export function datesLike(pattern: unknown): DateReader {
  let format: string;
  try {
    // Many write DD/MM/YYYY, which to date-fns is a day of the year and a week-numbering year.
    format = (pattern as string).replace(/'[^']*'|Y+|D+/g, (token) =>
      token[0] === "'" ? token : token.toLowerCase(),
    );
    parseAs(formatDate(REFERENCE, format, { in: utc }), format);
    if (!/[yu].*[ML]|[ML].*[yu]|[tTPR]/.test(format))
      throw new Error('It needs a year (yyyy) and a month (MM)');
  } catch (cause) {
    const problem = `dateFormat ${show(pattern)} is not a date-fns pattern such as 'dd/MM/yyyy'`;
    return fail('INVALID_VALUE', `${problem}. ${messageOf(cause)}.`, { cause });
  }
  const order = /d.*M/.test(format) ? 'day' : 'month';
  const hasTime = /[HhKktTp]/.test(format.replace(/'[^']*'/g, ''));
  const readUsual = withTimes(
    (text) => (hasTime ? undefined : parseAs(text, format)) ?? readDay(text, order),
  );
  const startsAsIso = /^y+-d/.test(format);
  return hasTime || startsAsIso ? (text) => parseAs(text, format) ?? readUsual(text) : readUsual;
}

/** Whether a date's year has only two digits. */
export function hasShortYear(text: string): boolean {
  return !/\d{4}/.test(text.replace(TIME, ''));
}

/** Whether text that reads as a date is as likely something else: a season, a version, a sort code. */
export function isDoubtfulDate(text: string): boolean {
  return /^(?:\d{4}-\d\d|\d\d?\.\d\.\d\d|\d\.\d\d\.\d\d|\d\d-\d\d-\d\d|\d+ \d+ \d+|\d{4}\.\d\d?\.\d|\d{4}\.\d\.\d\d)$/.test(
    text,
  );
}
