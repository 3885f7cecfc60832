import { fail, show } from '../schema/errors.js';
import { exactJson } from '../schema/exact-json.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import { frozenJson } from '../schema/json.js';
import type { Cell, Scalar } from '../schema/values.js';
import { fromKeyword, isShortened, NOT_A_STRING, shortened, toKeyword } from './keywords.js';

/* How a row is kept as a document. Sluice's own fields have a hyphen in their names, which a column's never has. */

/** The row's place in insertion order. */
export const SERIAL = 'sluice-serial';
/** The JSON of the cells that their fields do not give back: minus zero, and very long strings. */
export const EXACT = 'sluice-exact';
/** The fields that hold a fraction. A sum over none of those needs no script to be exact. */
export const FRACTIONS = 'sluice-fractions';

/** An id has at most 512 bytes. */
const LONGEST_ID = 150;

export type Source = Record<string, unknown>;

/** A stored row. The last two say which version of it was read. */
export interface Hit {
  readonly _id: string;
  readonly _source: Source;
  readonly _seq_no?: number;
  readonly _primary_term?: number;
}

const paths = new WeakMap<Field, string>();

/** The column's own name, unless OpenSearch or a JSON parser would read some meaning into it. */
export function pathOf(field: Field): string {
  if (!paths.has(field)) {
    const { name } = field;
    const isPlain = /^[a-z]\w*$/i.test(name) && !(name in Object.prototype);
    paths.set(field, isPlain ? name : `sluice-column-${Buffer.from(name, 'utf16le').toString('hex')}`);
  }
  return paths.get(field)!;
}

/** Where a text column's words are, split by Sluice's own analyzer so that a search finds the same rows. */
export function wordsPathOf(field: Field): string {
  return `${pathOf(field)}-words`;
}

export function propertiesOf(fields: Fields): Record<string, object> {
  const properties: Record<string, object> = {
    [SERIAL]: { type: 'long' },
    [EXACT]: { type: 'keyword', index: false, doc_values: false },
    [FRACTIONS]: { type: 'keyword' },
  };
  for (const field of fields.all) {
    const type = field.isNumeric ? 'double' : field.family === 'boolean' ? 'boolean' : 'keyword';
    // Of a JSON column, only the text `null` is ever looked for.
    properties[pathOf(field)] = field.family === 'json' ? { type, ignore_above: 'null'.length } : { type };
    if (field.analyzer) properties[wordsPathOf(field)] = { type: 'keyword', doc_values: false };
  }
  return properties;
}

/** What is indexed for a cell, or for one tag. */
export function termOf(field: Field, cell: Scalar): Scalar {
  return field.isNumeric || field.family === 'boolean' ? cell : toKeyword(cell);
}

/** What is indexed for a missing cell, in the columns where an absent field would not tell. */
export function missingTermOf({ family }: Field): string | undefined {
  return family === 'tags' ? NOT_A_STRING : family === 'json' ? 'null' : undefined;
}

/** The cell behind the key of a bucket. */
export function cellOfTerm(field: Field, term: Scalar | null): Scalar | null {
  if (term === null || field.isNumeric) return term;
  if (field.family === 'boolean') return Boolean(term);
  if (!isShortened(term as string)) return fromKeyword(term as string);
  return fail(
    'LIMIT_EXCEEDED',
    `Column ${show(field.name)} has a value too long for OpenSearch to group by.`,
  );
}

export function idOf(fields: Fields, key: Scalar): string {
  return fields.key && !fields.key.isNumeric ? shortened(toKeyword(key), LONGEST_ID) : String(key);
}

function refuseCell({ name }: Field, cell: Cell, advice: string): never {
  return fail('UNSUPPORTED', `Column ${show(name)}: OpenSearch cannot store ${show(cell)}. ${advice}.`);
}

function valueOf(field: Field, cell: Cell): unknown {
  if (cell === null) return missingTermOf(field) ?? null;
  if (field.family === 'json') {
    const fits = field.column.kind === 'json' || frozenJson(cell) !== undefined;
    return fits ? exactJson(cell) : refuseCell(field, cell, 'Give the column one type');
  }
  if (field.family === 'tags') return (cell as Scalar[]).map(toKeyword);
  if (!field.isNumeric || Number.isFinite(cell)) return termOf(field, cell as Scalar);
  return refuseCell(field, cell, 'Use null, or a finite number');
}

function isLossy(value: unknown): boolean {
  if (typeof value === 'string') return isShortened(value);
  return Array.isArray(value) ? value.some(isLossy) : Object.is(value, -0);
}

export function sourceOf(fields: Fields, cells: readonly Cell[], serial: number): Source {
  const source: Source = { [SERIAL]: serial };
  const exact: Source = {};
  const fractions: string[] = [];
  for (const field of fields.all) {
    const [path, cell] = [pathOf(field), cells[field.index]];
    source[path] = valueOf(field, cell);
    if (field.family !== 'json' && isLossy(source[path])) exact[path] = cell;
    if (cell === null) continue;
    if (field.family === 'number' && !Number.isInteger(cell)) fractions.push(path);
    if (field.analyzer)
      source[wordsPathOf(field)] = [...new Set(field.analyzer.terms(cell as string))].map(toKeyword);
  }
  if (Object.keys(exact).length > 0) source[EXACT] = exactJson(exact);
  if (fractions.length > 0) source[FRACTIONS] = fractions;
  return source;
}

export function cellOf(field: Field, source: Source): Cell {
  const path = pathOf(field);
  const value = source[path] ?? null;
  if (value === null || value === missingTermOf(field)) return null;
  if (field.family === 'json') return frozenJson(JSON.parse(value as string)) as Cell;
  const exact = source[EXACT]
    ? (JSON.parse(source[EXACT] as string) as Record<string, Cell>)[path]
    : undefined;
  if (field.family === 'tags') return Object.freeze(exact ?? (value as string[]).map(fromKeyword));
  return exact ?? cellOfTerm(field, value as Scalar);
}
