import { fail } from '../schema/errors.js';

/** A structure that a custom index keeps. Ids are Sluice's own, and stand for one version of one row. */
export interface SearchIndex<Input, Row> {
  add(id: number, row: Row): void;
  remove(id: number, row: Row): void;
  /** The ids of the matching rows, in any order. */
  search(input: Input): Iterable<number>;
}

interface IndexBase<Column extends string> {
  /** Names the index in `explain`, messages and saved views. */
  readonly name: string;
  /** The columns that it reads, which `without` goes by. */
  readonly columns: readonly Column[];
  /** Whether an input should switch the predicate off, as blank text does. */
  readonly isOff?: (input: never) => boolean;
}

/** An index that builds on the built-in ones. */
export interface WhereIndexDefinition<
  Input = never,
  Column extends string = string,
> extends IndexBase<Column> {
  /** A `where` object for an input, or a list of them of which any may hold. */
  readonly where: (input: Input) => { [C in Column]?: unknown } | readonly { [C in Column]?: unknown }[];
}

/** An index with a structure of its own, such as an outside library. */
export interface SearchIndexDefinition<
  Input = never,
  Column extends string = string,
> extends IndexBase<Column> {
  /** Makes an empty structure. Sluice fills it with the `columns` of each row and keeps it current. */
  readonly create: () => SearchIndex<Input, { [C in Column]: any }>;
}

export type IndexDefinition<Input = never, Column extends string = string> =
  | WhereIndexDefinition<Input, Column>
  | SearchIndexDefinition<Input, Column>;

/**
 * Defines a predicate for `match`, which then gets sharing, diffs and writes like any other.
 *
 * @example
 * const airport = defineIndex({
 *   name: 'airport',
 *   columns: ['origin', 'destination'],
 *   where: (code: string) => [{ origin: code }, { destination: code }],
 * });
 * flights.match(airport, code$);
 */
export function defineIndex<Input, const Column extends string>(
  definition: IndexDefinition<Input, Column>,
): IndexDefinition<Input, Column> {
  checkIndex(definition);
  return Object.freeze({ ...definition });
}

export function checkIndex(index: unknown): asserts index is IndexDefinition {
  const { name, columns, where, create } = (index ?? {}) as Record<string, unknown>;
  if (
    typeof name !== 'string' ||
    !Array.isArray(columns) ||
    (typeof where === 'function') === (typeof create === 'function')
  ) {
    fail('INVALID_SCHEMA', 'An index needs a name, columns, and either a where or a create function.');
  }
}
