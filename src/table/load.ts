import { Catalog } from '../indexes/catalog.js';
import { Table } from '../query/table.js';
import { fail } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import type { Schema } from '../schema/types.js';
import type { Cell, Scalar } from '../schema/values.js';
import { CodedColumn, type StoredColumn } from '../storage/columns.js';
import type { Lineage } from '../storage/lineage.js';
import { Store } from '../storage/store.js';
import { LocalBackend } from './local-backend.js';

/** Pushes a valid cell for each row. */
export type Filler = (column: StoredColumn, field: Field) => void;

/**
 * A table of `length` rows, filled a column at a time and so without row objects. A column without a filler is
 * derived, or else missing in every row.
 */
export function loadTable(
  schema: Schema,
  length: number,
  fillers: ReadonlyMap<string, Filler>,
  lineage?: Lineage,
): Table {
  const backend = new LocalBackend(schema);
  const { fields, encoder } = backend;
  for (const name of fillers.keys()) if (!fields.find(name)) fields.refuse(name, ' in the file');
  const unfilled = fields.all.filter((field) => !fillers.has(field.name));
  const absent = unfilled.find((field) => !field.nullable && !field.column.options.from);
  if (absent) {
    fail(
      'INVALID_SCHEMA',
      `The file has no column ${absent.label}. Leave it out of the schema, or make it nullable.`,
    );
  }

  const store = new Store(fields, undefined, undefined, lineage);
  backend.catalog = new Catalog(store, backend.catalog.unique.keys());
  backend.edit(() => {
    store.reserve(length);
    for (const [name, fill] of fillers) {
      const field = fields.get(name);
      fill(store.column(field), field);
    }
    for (let row = 0; row < length && unfilled.length > 0; row++) {
      const cells = fields.all.map((field) =>
        fillers.has(field.name) ? store.column(field).cell(row) : null,
      );
      encoder.derive(cells, undefined, row);
      for (const field of unfilled) store.column(field).push(cells[field.index]);
    }
    store.adopt(length);
  });
  return new Table(backend);
}

/** Fills a column from dictionary codes below `size`. It asks for each code's cell once, at its first row. */
export function fillFromCodes(
  column: StoredColumn,
  codes: ArrayLike<number>,
  size: number,
  cellOf: (code: number, row: number) => Cell,
): void {
  if (column instanceof CodedColumn) {
    column.dictionary.reserve(size);
    const storedCodes = new Int32Array(size).fill(-1);
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row];
      if (storedCodes[code] < 0)
        storedCodes[code] = column.dictionary.intern(cellOf(code, row) as Scalar | null);
      column.vector.push(storedCodes[code]);
    }
  } else {
    const cells = new Array<Cell | undefined>(size);
    for (let row = 0; row < codes.length; row++) column.push((cells[codes[row]] ??= cellOf(codes[row], row)));
  }
}
