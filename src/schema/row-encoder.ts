import { encodeAll, encodeNumbers, encodeRaw } from './encode-values.js';
import { fail, show } from './errors.js';
import type { Field } from './field.js';
import type { Fields } from './fields.js';
import { type Cell, equal, isObject, isPlainObject } from './values.js';

export type AnyRow = Record<string, unknown>;

/** Validates rows and patches and turns them into cells, one per field, in schema order. */
export class RowEncoder {
  private readonly fields: Fields;
  private readonly given: readonly Field[];
  private readonly derived: readonly Field[];
  private readonly names: readonly string[];
  private readonly allowsExtras: boolean;

  /** With `allowsExtras`, rows may have properties that the schema lacks. */
  constructor(fields: Fields, allowsExtras = false) {
    this.fields = fields;
    this.given = fields.all.filter((field) => !field.column.options.from);
    this.derived = fields.all.filter((field) => field.column.options.from);
    this.names = fields.all.map((field) => field.name);
    this.allowsExtras = allowsExtras;
  }

  /** `index` is the row's place in its batch, for messages. */
  encode(row: unknown, index?: number): Cell[] {
    const values = this.read(checkRow(row, index), index);
    for (const field of this.given) values[field.index] = encodeRaw(field, values[field.index], index);
    return this.derive(values as Cell[], row as AnyRow, index);
  }

  /**
   * Encodes rows a column at a time, for bulk loads. `first` is the first row's place in its batch. Numbers may come
   * in a typed array, with `NaN` for missing. `buffers` keeps those for the next call, which must have no more rows.
   */
  encodeColumns(rows: readonly unknown[], first: number, buffers: Float64Array[]): ArrayLike<Cell>[] {
    const { names, derived } = this;
    const columns = names.map(() => new Array<unknown>(rows.length));
    for (let i = 0; i < rows.length; i++) {
      const row = checkRow(rows[i], first + i);
      if (derived.length === 0 && this.readInOrder(row, columns, i)) continue;
      const values = derived.length > 0 ? this.encode(row, first + i) : this.read(row, first + i);
      for (let k = 0; k < columns.length; k++) columns[k][i] = values[k];
    }
    if (derived.length > 0) return columns as Cell[][];
    return this.given.map((field, k) => {
      if (!field.isNumeric) return encodeAll(field, columns[k], first);
      return encodeNumbers(field, columns[k], first, (buffers[k] ??= new Float64Array(rows.length)));
    });
  }

  /** Validates a patch. The cells that it leaves alone are `undefined`. */
  encodePatch(patch: unknown): (Cell | undefined)[] {
    const row = checkRow(patch, undefined);
    const cells = new Array<Cell | undefined>(this.names.length);
    // The properties of a class may be getters, which `for…in` does not list.
    const values = isPlainObject(row) ? undefined : this.read(row, undefined);
    for (const name of values ? this.names : Object.keys(row)) {
      const field = this.allowsExtras ? this.fields.find(name) : this.fields.get(name);
      const value = field && (values ? values[field.index] : row[name]);
      if (value !== undefined) cells[field!.index] = encodeRaw(field!, value, undefined);
    }
    return cells;
  }

  /** Whether a patch could change a derived cell or the key, and so needs its `patcher`. */
  isEntangled(changes: readonly (Cell | undefined)[]): boolean {
    const { key } = this.fields;
    return this.derived.length > 0 || (key !== undefined && changes[key.index] !== undefined);
  }

  /** Validates a patch once, and returns a function that applies it to a row's cells. */
  patcher(
    patch: unknown,
    changes: readonly (Cell | undefined)[] = this.encodePatch(patch),
  ): (cells: readonly Cell[], patched?: AnyRow) => Cell[] {
    const { key } = this.fields;
    return (before, patched) => {
      const cells = before.map((cell, i) => (changes[i] === undefined ? cell : changes[i]));
      for (const field of this.derived) {
        // A derived value may be sent back as it was read, as in `{ ...row, name }`.
        if (!equal(cells[field.index], before[field.index]))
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

  /** Puts the row's values in the columns, and says whether it listed them all in the schema's order. */
  private readInOrder(row: AnyRow, columns: unknown[][], at: number): boolean {
    const { names } = this;
    let found = 0;
    for (const name in row) {
      if (name === names[found]) columns[found++][at] = row[name];
      else if (!this.allowsExtras) return false;
    }
    return found === names.length;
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

function checkRow(row: unknown, index: number | undefined): AnyRow {
  if (isObject(row) && !Array.isArray(row)) return row as AnyRow;
  return fail(
    'INVALID_VALUE',
    `${index === undefined ? 'A row' : `Row ${index}`} must be an object, not ${show(row)}.`,
  );
}
