import { type Column, column, fromRows, inferSchema, type Table } from 'rx-sluice';
import { type CsvOptions, fromCsv } from 'rx-sluice/csv';

/** Spares `fromCsv` most other text, and lets none through that needs escaping. */
const MAY_BE_DATE = /^(?=.*\d)[\p{L}\d\s,.:/+-]{6,64}$/u;

/** Only text that a number gives back, so that "007" and "1.10" stay as they are. */
const isNumber = (text: string): boolean => Number.isFinite(+text) && String(+text) === text;

/** The date of each text, if `fromCsv` takes them all for dates. */
function datesOf(name: string, texts: string[], { dateFormat }: CsvOptions): Map<string, Date> | undefined {
  if (!texts.every((text) => MAY_BE_DATE.test(text))) return undefined;
  const csv = [name.replaceAll('"', '""') || 'column', ...texts].map((text) => `"${text}"`).join('\n');
  try {
    const values = fromCsv(csv, { dateFormat, decimal: '.', delimiter: ',' })
      .toArray()
      .flatMap(Object.values);
    return values[0] instanceof Date ? new Map(texts.map((text, i) => [text, values[i] as Date])) : undefined;
  } catch (cause) {
    // Its line number is not one of the reader's file.
    throw new Error((cause as Error).message.replace(/^Line \d+: /, ''), { cause });
  }
}

function columnFor(name: string, values: unknown[], settings: CsvOptions): Column {
  const absent = new Set<unknown>([null, undefined, NaN, '', ...(settings.missing ?? [])]);
  const texts = [...new Set(values)].filter((value) => !absent.has(value)).map(String);
  const reading = <T>(read: (text: string) => T) => ({
    nullable: true as const,
    parse: (value: unknown) => (absent.has(value) ? null : read(String(value))),
  });
  if (texts.length > 0 && texts.every(isNumber)) return column.number(reading(Number));
  const dates = texts.length > 0 && datesOf(name, texts, settings);
  return dates ? column.date(reading((text) => dates.get(text)!)) : column.text(reading(String));
}

/**
 * `inferSchema` keeps each value's type. But files hold dates and numbers as text, and a title such as 1776 as a
 * number, so the columns of text and of mixed types get a second look.
 */
export function fromLooseRows(rows: Record<string, unknown>[], settings: CsvOptions): Table {
  const columns = Object.entries(inferSchema(rows)).map(([name, inferred]) => {
    if (inferred.family !== 'text' && inferred.family !== 'category') return [name, inferred];
    const values = rows.map((row) => (Object.hasOwn(row, name) ? row[name] : null));
    return [name, columnFor(name, values, settings)];
  });
  return fromRows(Object.fromEntries(columns), rows);
}
