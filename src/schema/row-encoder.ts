import { fail, show } from './errors.js';
import type { Field } from './field.js';
import type { Fields } from './fields.js';
import { type Cell, equal } from './values.js';

export type AnyRow = Record<string, unknown>;

/** Validates rows and patches and turns them into cells, one per field, in schema order. */
export class RowEncoder {
  private readonly fields: Fields;
  private readonly given: readonly Field[];
  private readonly derived: readonly Field[];
  private readonly names: readonly string[];
  private readonly allowsExtras: boolean;
  /** For each given field, the type whose values are their own cells, which spares a bulk load most calls. */
  private readonly plainTypes: readonly (string | undefined)[];

  /** With `allowsExtras`, rows may have properties that the schema lacks. */
  constructor(fields: Fields, allowsExtras = false) {
    this.fields = fields;
    this.given = fields.all.filter((field) => !field.column.options.from);
    this.derived = fields.all.filter((field) => field.column.options.from);
    this.names = fields.all.map((field) => field.name);
    this.allowsExtras = allowsExtras;
    this.plainTypes = this.given.map(({ column }) =>
      column.options.parse ? undefined : column.codec.plainType,
    );
  }

  /** `index` is the row's place in its batch, for messages. */
  encode(row: unknown, index?: number): Cell[] {
    const values = this.read(checkRow(row, index), index);
    const { plainTypes, given } = this;
    for (let i = 0; i < given.length; i++) {
      const value = values[given[i].index];
      const isCell =
        plainTypes[i] === 'number'
          ? typeof value === 'number' && !Number.isNaN(value)
          : plainTypes[i] === 'string' && typeof value === 'string';
      if (!isCell) values[given[i].index] = encodeRaw(given[i], value, index);
    }
    return this.derive(values as Cell[], row as AnyRow, index);
  }

  /** Validates a patch once, and returns a function that applies it to a row's cells. */
  patcher(patch: unknown): (cells: readonly Cell[], patched?: AnyRow) => Cell[] {
    const values = this.read(checkRow(patch, undefined), undefined);
    const changes = this.fields.all
      .filter((field) => values[field.index] !== undefined)
      .map((field) => [field, encodeRaw(field, values[field.index], undefined)] as const);
    const { key } = this.fields;

    return (before, patched) => {
      const cells = before.slice();
      for (const [field, cell] of changes) {
        // A derived value may be sent back as it was read, as in `{ ...row, name }`.
        if (!field.column.options.from) cells[field.index] = cell;
        else if (!equal(cell, before[field.index]))
          field.refuse(undefined, 'it is derived. Update its sources');
      }
      this.derive(cells, patched, undefined);
      if (key && cells[key.index] !== before[key.index]) {
        const [from, to] = [before, cells].map((row) => show(key.decode(row[key.index])));
        key.refuse(
          undefined,
          `a key cannot change from ${from} to ${to}. Delete the row and insert it again`,
        );
      }
      return cells;
    };
  }

  /** Fills in the derived cells. Each sees the converted values and the derived ones before it. */
  derive(cells: Cell[], source: AnyRow | undefined, index: number | undefined): Cell[] {
    if (this.derived.length === 0) return cells;
    const row: AnyRow = Object.assign(Object.create(null), this.allowsExtras ? source : undefined);
    for (const field of this.given) row[field.name] = field.decode(cells[field.index]);
    for (const field of this.derived) {
      cells[field.index] = field.encode(field.attempt(field.column.options.from!, row, index), index);
      row[field.name] = field.decode(cells[field.index]);
    }
    return cells;
  }

  private read(row: AnyRow, index: number | undefined): unknown[] {
    const { names } = this;
    const values: unknown[] = names.slice();
    let inOrder = 0;
    // Rows usually list their properties in schema order, and `for…in` reads those fastest.
    for (const name in row) {
      if (name === names[inOrder]) values[inOrder++] = row[name];
      else if (!this.allowsExtras && !this.fields.find(name)) {
        this.fields.refuse(name, index === undefined ? '' : ` in row ${index}`);
      }
    }
    for (let i = inOrder; i < names.length; i++) {
      const value = row[names[i]];
      const inherited = typeof value === 'function' || names[i] === '__proto__';
      values[i] = inherited && !Object.hasOwn(row, names[i]) ? undefined : value;
    }
    return values;
  }
}

export function encodeRaw(field: Field, raw: unknown, index: number | undefined): Cell {
  const { parse } = field.column.options;
  return field.encode(
    parse && raw !== null && raw !== undefined ? field.attempt(parse, raw, index) : raw,
    index,
  );
}

function checkRow(row: unknown, index: number | undefined): AnyRow {
  if (typeof row === 'object' && row !== null && !Array.isArray(row)) return row as AnyRow;
  return fail(
    'INVALID_VALUE',
    `${index === undefined ? 'A row' : `Row ${index}`} must be an object, not ${show(row)}.`,
  );
}
