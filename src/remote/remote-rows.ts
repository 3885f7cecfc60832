import type { RowSet } from '../query/results.js';
import type { Fields } from '../schema/fields.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { Block, type RowRef } from './block.js';

type Source = Block | readonly RowRef[];

/** Rows of a remote result: a whole block, or rows of several, which are picked when they are first needed. */
export class RemoteRows implements RowSet<AnyRow> {
  readonly size: number;
  readonly #fields: Fields;
  #source: Source | (() => Source);

  constructor(fields: Fields, size: number, source: Source | (() => Source)) {
    this.size = size;
    this.#fields = fields;
    this.#source = size === 0 ? [] : source;
  }

  static map<T>(rows: RemoteRows, read: (block: Block, index: number) => T): T[] {
    const source = rows.#picked();
    if (!(source instanceof Block)) return source.map(({ block, index }) => read(block, index));
    const values = new Array<T>(source.size);
    for (let index = 0; index < source.size; index++) values[index] = read(source, index);
    return values;
  }

  *[Symbol.iterator](): Iterator<AnyRow> {
    const source = this.#picked();
    if (source instanceof Block) for (let index = 0; index < source.size; index++) yield source.row(index);
    else for (const { block, index } of source) yield block.row(index);
  }

  toArray(): AnyRow[] {
    return RemoteRows.map(this, (block, index) => block.row(index));
  }

  keys(): unknown[] {
    const { key } = this.#fields;
    return RemoteRows.map(this, (block, index) =>
      key ? key.decode(block.cell(key, index)) : block.serial(index),
    );
  }

  column(name: string): ArrayLike<any> {
    // A table of the caller's own objects has properties beyond its columns.
    if (!this.#fields.find(name)) {
      const rows = this.toArray();
      if (rows.some((row) => Object.hasOwn(row, name))) return rows.map((row) => row[name]);
    }
    const field = this.#fields.get(name);
    if (field.family !== 'number')
      return RemoteRows.map(this, (block, index) => field.decode(block.cell(field, index)));
    const source = this.#picked();
    return (
      (source instanceof Block ? source.numbers(field) : undefined) ??
      new Float64Array(RemoteRows.map(this, (block, index) => (block.cell(field, index) as number) ?? NaN))
    );
  }

  #picked(): Source {
    if (typeof this.#source === 'function') this.#source = this.#source();
    return this.#source;
  }
}
