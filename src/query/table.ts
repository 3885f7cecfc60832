import type { Synchronous } from '../reactive/batch.js';
import { fail, show } from '../schema/errors.js';
import type { KeyOperand, Operand, Row, Schema } from '../schema/types.js';
import { isObject, type Scalar } from '../schema/values.js';
import type { Answer, Backend, Mode } from './backend.js';
import { fromJson, type FromJsonOptions } from './from-json.js';
import { planOf } from './plan.js';
import { Query } from './query.js';
import { keyCell } from './reads.js';
import type { Patch, UniqueName, WhereInput, Written } from './types.js';

/** A table is the query of all its rows, plus writes and lookups. Every write is all-or-nothing. */
export class Table<S extends Schema = Schema, R = Row<S>, M extends Mode = 'sync'> extends Query<S, R, R, M> {
  readonly #backend: Backend;

  constructor(backend: Backend) {
    super(planOf(backend));
    this.#backend = backend;
  }

  get schema(): S {
    return this.#backend.fields.schema as S;
  }

  insert(row: Written<S, R>): Answer<M, void> {
    return this.write({ op: 'insert', row });
  }

  insertMany(rows: Iterable<Written<S, R>>): Answer<M, void> {
    return this.write({ op: 'insertMany', rows: checkRows(rows) });
  }

  /** Inserts the row, or replaces the one with its key. */
  upsert(row: Written<S, R>): Answer<M, void> {
    return this.write({ op: 'upsert', row });
  }

  upsertMany(rows: Iterable<Written<S, R>>): Answer<M, void> {
    return this.write({ op: 'upsertMany', rows: checkRows(rows) });
  }

  /** Makes the table these rows, in this order. With a key, subscribers see only what really differs. */
  replaceAll(rows: Iterable<Written<S, R>>): Answer<M, void> {
    return this.write({ op: 'replaceAll', rows: checkRows(rows) });
  }

  /** The row with this key: the key column's value or, without one, its serial number. */
  get(key: KeyOperand<S>): Answer<M, R | undefined> {
    return this.#backend.find(undefined, keyCell(this.#backend.fields, key)) as Answer<M, R | undefined>;
  }

  /** The row with this value in a unique column. */
  findBy<C extends UniqueName<S>>(column: C, value: Operand<S[C]>): Answer<M, R | undefined> {
    return this.#backend.find(column, this.#cell(column, value)) as Answer<M, R | undefined>;
  }

  /** Patches the row with this value in a unique column. A patch skips `undefined` fields. */
  updateBy<C extends UniqueName<S>>(column: C, value: Operand<S[C]>, patch: Patch<S, R>): Answer<M, number> {
    return this.write({ op: 'updateBy', column, cell: this.#cell(column, value), patch });
  }

  deleteBy<C extends UniqueName<S>>(column: C, value: Operand<S[C]>): Answer<M, number> {
    return this.write({ op: 'deleteBy', column, cell: this.#cell(column, value) });
  }

  updateMany(where: WhereInput<S>, patch: Patch<S, R>): Answer<M, number> {
    return this.where(where).update(patch);
  }

  deleteMany(where: WhereInput<S>): Answer<M, number> {
    return this.where(where).delete();
  }

  clear(): Answer<M, void> {
    return this.write({ op: 'clear' });
  }

  firstWhere(where: WhereInput<S>): Answer<M, R | undefined> {
    return this.where(where).first();
  }

  countWhere(where: WhereInput<S>): Answer<M, number> {
    return this.where(where).count();
  }

  override exists(...where: [where?: WhereInput<S>]): Answer<M, boolean> {
    return where.length === 0 ? super.exists() : this.where(where[0]!).exists();
  }

  /** Makes a column unique from now on. Refused if it has duplicates. */
  createUniqueIndex(column: UniqueName<S>): Answer<M, void> {
    return this.write({ op: 'createUniqueIndex', column: this.#backend.fields.get(column).name });
  }

  /** Makes one step of the writes in `work`, on all local tables. A throw undoes them and nothing is emitted. */
  transaction<T>(work: Synchronous<T>): T {
    return this.#backend.transaction(work);
  }

  /** Rebuilds a query from `toJSON`, or from its JSON text. It treats `json` as untrusted. */
  fromJSON(json: unknown, options?: FromJsonOptions): Query<S, R, R, M> {
    return this.derive(fromJson(this.#backend, json, options));
  }

  /** Completes all outputs. Later reads and writes are refused. */
  dispose(): void {
    this.#backend.dispose();
  }

  #cell(column: string, value: unknown): Scalar {
    return this.#backend.fields.get(column).operand(value);
  }
}

export function checkRows<T>(rows: Iterable<T>): Iterable<T> {
  if (isObject(rows) && Symbol.iterator in rows) return rows;
  return fail('INVALID_VALUE', `Expected an array or other iterable of rows, got ${show(rows)}.`);
}
