import { column } from './column.js';
import { builderOf, type ColumnBuilder } from './define-column.js';
import { fail, show } from './errors.js';
import type { Inferred } from './infer-types.js';
import { frozenJson } from './json.js';
import type { Column } from './types.js';
import { equal, isMissing, isObject } from './values.js';

// The kinds of value, as bits. A column's type is the narrowest that holds all the kinds seen in it.
const NUMBER = 1;
const STRING = 2;
const BOOLEAN = 4;
const DATE = 8;
const TAGS = 16;
const JSON_VALUE = 32;
const BIGINT = 64;
const LONG_BIGINT = 128;
/** Marks a value that JSON cannot hold. */
const NOT_JSON = 256;
const MISSING = 512;

interface Seen {
  readonly name: string;
  kinds: number;
  count: number;
}

const isTag = (value: unknown): boolean => typeof value !== 'object' && kindOf(value) <= BOOLEAN;

/** A bigint as a number, if that holds it exactly. Anything else is left for the column to judge. */
export function fromSafeBigint(value: unknown): number {
  return (typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value) as number;
}

export function kindOf(value: unknown): number {
  if (typeof value === 'string') return STRING;
  if (typeof value === 'boolean') return BOOLEAN;
  if (isMissing(value)) return MISSING;
  if (typeof value === 'number') return Number.isFinite(value) ? NUMBER : NUMBER | NOT_JSON;
  if (typeof value === 'bigint')
    return (fromSafeBigint(value) === (value as unknown) ? LONG_BIGINT : BIGINT) | NOT_JSON;
  if (value instanceof Date) return isMissing(value.getTime()) ? MISSING : DATE | NOT_JSON;
  if (Array.isArray(value) && [...value].every(isTag)) return TAGS;
  return frozenJson(value) === undefined ? JSON_VALUE | NOT_JSON : JSON_VALUE;
}

/** Carries what no other column can, such as dates among strings. It refuses what a copy would change. */
export const anyColumn: ColumnBuilder<unknown, unknown, 'json'> = builderOf('any', 'json', {
  expects: 'plain data',
  encode(value) {
    const copy = structuredClone(value) as object;
    return equal(copy, value) ? copy : undefined;
  },
  decode: (cell) => structuredClone(cell),
});

/** The column for these kinds of value. */
export function columnFor(kinds: number, nullable: boolean = kinds >= MISSING): Column {
  const options = nullable ? { nullable } : {};
  const holds = (allowed: number): boolean => (kinds & ~(allowed | NOT_JSON | MISSING)) === 0;
  if (holds(0)) return column.category(options);
  if (holds(NUMBER)) return column.number(options);
  if (holds(STRING)) return column.text(options);
  if (holds(BOOLEAN)) return column.boolean(options);
  if (holds(DATE)) return column.date(options);
  if (holds(TAGS)) return column.tags(options);
  if (holds(NUMBER | STRING | BOOLEAN)) return column.category(options);
  if (holds(NUMBER | BIGINT)) return column.number({ ...options, parse: fromSafeBigint });
  if (holds(BIGINT | LONG_BIGINT)) return column.string({ ...options, parse: String });
  return kinds & NOT_JSON ? anyColumn(options) : column.json(options);
}

/**
 * The schema that `fromRows(rows)` uses. It reads every row, and gives each column a type that holds all its values.
 *
 * @example
 * const schema = { ...inferSchema(rows), id: column.number({ key: true }) };
 */
export function inferSchema<R extends object>(rows: Iterable<R>): Inferred<R> {
  const seen = new Map<string, Seen>();
  // Rows usually list their properties in one order, which spares a look-up for each.
  const lastOrder: Seen[] = [];
  let count = 0;
  // What is not iterable is refused as a row.
  for (const row of rows?.[Symbol.iterator] ? rows : [null]) {
    if (!isObject(row) || Array.isArray(row)) {
      fail('INVALID_VALUE', `Expected an array of row objects, got ${show(rows)}: see row ${count}.`);
    }
    let position = 0;
    for (const name in row) {
      if (lastOrder[position]?.name !== name) {
        lastOrder[position] = seen.get(name) ?? { name, kinds: 0, count: 0 };
        seen.set(name, lastOrder[position]);
      }
      const values = lastOrder[position++];
      values.kinds |= kindOf(row[name]);
      values.count++;
    }
    count++;
  }
  return Object.fromEntries(
    Array.from(seen, ([name, values]) => [
      name,
      columnFor(values.kinds | (values.count < count ? MISSING : 0)),
    ]),
  ) as Inferred<R>;
}
