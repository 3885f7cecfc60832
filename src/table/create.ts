import { checkRows, Table } from '../query/table.js';
import type { Inferred } from '../schema/infer-types.js';
import { inferSchema } from '../schema/infer.js';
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
export function fromRows<const S extends Schema>(schema: S, rows: Iterable<NewRow<NoInfer<S>>>): Table<S>;
/** A columnar table of the rows, with the schema that `inferSchema` gives for them. */
export function fromRows<R extends object>(rows: Iterable<R>): Table<Inferred<R>>;
export function fromRows(...given: [Iterable<object>] | [Schema, Iterable<object>]): unknown {
  if (given.length === 1) {
    const rows = [...checkRows(given[0])];
    return fromRows(inferSchema(rows), rows as never[]);
  }
  const filled = table(given[0]);
  filled.insertMany(given[1] as Iterable<never>);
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
