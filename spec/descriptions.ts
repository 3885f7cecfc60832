import { column, defineIndex } from 'rx-sluice';

/* Queries, reads and writes as plain data, which both the oracle and a real table can follow. */

export type Row = Record<string, any>;

/** Every column type. `parent` and `friends` hold ids, for `related`. */
export function schemaOf(isKeyed = true) {
  return {
    id: column.number(isKeyed ? { key: true } : { unique: true }),
    email: column.string({ unique: true, nullable: true }),
    small: column.number({ nullable: true }),
    wide: column.number(),
    real: column.number({ nullable: true }),
    when: column.date({ nullable: true }),
    kind: column.category({ nullable: true }),
    flag: column.boolean({ nullable: true }),
    tags: column.tags({ nullable: true }),
    title: column.text({ nullable: true }),
    body: column.text(),
    parent: column.number({ nullable: true }),
    friends: column.tags(),
    extra: column.json({ nullable: true }),
  };
}

export const COLUMNS = Object.keys(schemaOf());

/** Pure functions for `filter`, by name. */
export const FILTERS: Record<string, (row: Row) => boolean> = {
  even: (row) => row.id % 2 === 0,
  positive: (row) => row.wide > 0,
  tagged: (row) => row.tags?.length > 0,
};

/** Custom indexes for `match`, by name. */
export const INDEXES = {
  // An input may name either column, or both.
  either: defineIndex({
    name: 'either',
    columns: ['small', 'wide'],
    where: (least: { small?: number; wide?: number }) =>
      Object.entries(least).map(([name, gte]) => ({ [name]: { gte } })),
  }),
  length: defineIndex({
    name: 'length',
    columns: ['body'],
    isOff: (remainder: number) => remainder < 0,
    create() {
      const lengths = new Map<number, number>();
      return {
        add: (id, row) => void lengths.set(id, row.body.length),
        remove: (id) => void lengths.delete(id),
        search: (remainder: number) => [...lengths.keys()].filter((id) => lengths.get(id)! % 3 === remainder),
      };
    },
  }),
};

/** A constant, or the name of an input. */
export type Argument = { value: any } | { input: string };

/** Two predicates are the same one if they are the same object. `condition` is `where` on one column. */
export type Predicate =
  | {
      kind: 'range' | 'category' | 'text' | 'condition' | 'where' | 'filter';
      columns: string[];
      given: Argument;
    }
  | { kind: 'match'; columns: string[]; given: Argument; index: keyof typeof INDEXES }
  | { kind: 'related'; columns: string[]; target: Selection };

export type Tree =
  | { op: 'table' }
  | { op: 'narrow'; base: Tree; by: Predicate[] }
  | { op: 'without'; base: Tree; columns: string[]; inputs: string[] }
  | { op: 'not'; base: Tree }
  | { op: 'union' | 'intersection' | 'difference'; of: Tree[] };

export interface Selection {
  /** Which of the tables. */
  table: number;
  tree: Tree;
  /** A list of `[column, direction]`. */
  order?: Argument;
  offset?: Argument;
  limit?: Argument;
  select?: string[];
}

export type Aggregates = Record<string, 'count' | Record<string, string>>;

export type Read =
  | { kind: 'count' | 'exists' | 'first' | 'rows' | 'changes' }
  | { kind: 'sum' | 'avg' | 'min' | 'max'; column: string }
  | { kind: 'indexOf'; key: Argument }
  | {
      kind: 'facet';
      column: string;
      limit?: number;
      zeros?: boolean;
      keep?: Argument;
      aggregates?: Aggregates;
    }
  | { kind: 'histogram'; column: string; bins: Argument; aggregates?: Aggregates }
  | { kind: 'groupBy'; columns: string[]; aggregates?: Aggregates };

export interface View extends Selection {
  read: Read;
}

export type Write = { table: number } & (
  | { op: 'insert' | 'upsert'; row: Row }
  | { op: 'insertMany' | 'upsertMany' | 'replaceAll'; rows: Row[] }
  | { op: 'updateBy'; column: string; value: unknown; patch: Row }
  | { op: 'deleteBy'; column: string; value: unknown }
  | { op: 'update'; target: Selection; patch: Row }
  | { op: 'delete'; target: Selection }
  | { op: 'clear' }
);
