import { Table } from '../query/table.js';
import type { NewRow, Schema } from '../schema/types.js';
import { LocalBackend } from './local-backend.js';

/**
 * An empty columnar table.
 *
 * @example
 * const users = table({ id: column.number({ key: true }), email: column.string({ unique: true }) });
 */
export function table<const S extends Schema>(schema: S): Table<S> {
  return new Table(new LocalBackend(schema));
}

/** A columnar table of the rows. It keeps no reference to them. A property that the schema lacks is an error. */
export function fromRows<const S extends Schema>(schema: S, rows: Iterable<NewRow<NoInfer<S>>>): Table<S> {
  const filled = table(schema);
  filled.insertMany(rows as Iterable<never>);
  return filled;
}

/**
 * A table over the caller's own objects: results are those same objects. The schema's fields are copied into
 * columns, so changing an object changes no result until it is upserted.
 */
export function indexRows<const S extends Schema, R extends NewRow<NoInfer<S>>>(
  schema: S,
  rows: Iterable<R>,
): Table<S, R> {
  const filled = new Table<S, R>(new LocalBackend(schema, true));
  filled.insertMany(rows as Iterable<never>);
  return filled;
}
