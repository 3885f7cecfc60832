import type { AnyRow } from '../schema/row-encoder.js';
import { isPlainObject } from '../schema/values.js';
import { objectMaker } from '../storage/object-maker.js';

/** Rows on their way to a worker. A copy of objects repeats each name, so it takes twice as long as one of columns. */
export type WrittenRows = unknown[] | { readonly names: string[]; readonly columns: unknown[][] };

function hasNames(row: unknown, names: readonly string[]): boolean {
  if (!isPlainObject(row)) return false;
  let count = 0;
  for (const name in row) if (name !== names[count++]) return false;
  return count === names.length;
}

/** Rows that are not all alike stay as they are, for the table to judge. */
export function byColumn(rows: unknown[]): WrittenRows {
  const names = Object.keys(rows[0] ?? {});
  if (names.length === 0 || !rows.every((row) => hasNames(row, names))) return rows;
  return { names, columns: names.map((name) => rows.map((row) => (row as AnyRow)[name])) };
}

export function byRow(written: WrittenRows): unknown[] {
  if (Array.isArray(written)) return written;
  const { names, columns } = written;
  const rowAt = objectMaker(
    names,
    columns.map((values) => (index) => values[index]),
  );
  return columns[0].map((_, index) => rowAt(index));
}
