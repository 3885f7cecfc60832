import type { RowSet } from '../query/results.js';
import type { Fields } from '../schema/fields.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Scalar } from '../schema/values.js';
import { Block, type RowRef } from './block.js';

export type Source = Block | readonly RowRef[];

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

  static keyCellsOf(rows: RemoteRows): Scalar[] {
    return rows.#map((block, index) => block.keyCell(index));
  }

  *[Symbol.iterator](): Iterator<AnyRow> {
    const source = this.#picked();
    if (source instanceof Block) for (let index = 0; index < source.size; index++) yield source.row(index);
    else for (const { block, index } of source) yield block.row(index);
  }

  toArray(): AnyRow[] {
    return this.#map((block, index) => block.row(index));
  }

  keys(): unknown[] {
    const { key } = this.#fields;
    return this.#map((block, index) => (key ? key.decode(block.cell(key, index)) : block.serial(index)));
  }

  column(name: string): ArrayLike<any> {
    // A table of the caller's own objects has properties beyond its columns.
    if (!this.#fields.find(name)) {
      const rows = this.toArray();
      if (rows.some((row) => Object.hasOwn(row, name))) return rows.map((row) => row[name]);
    }
    const field = this.#fields.get(name);
    if (field.family !== 'number') return this.#map((block, index) => field.decode(block.cell(field, index)));
    const source = this.#picked();
    return (
      (source instanceof Block ? source.numbers(field) : undefined) ??
      new Float64Array(this.#map((block, index) => (block.cell(field, index) as number) ?? NaN))
    );
  }

  #map<T>(read: (block: Block, index: number) => T): T[] {
    const source = this.#picked();
    return source instanceof Block
      ? source.map((index) => read(source, index))
      : source.map(({ block, index }) => read(block, index));
  }

  #picked(): Source {
    if (typeof this.#source === 'function') this.#source = this.#source();
    return this.#source;
  }
}
