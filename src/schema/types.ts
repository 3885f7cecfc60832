import type { Cell } from './values.js';

/** What a column can do in a query. `ordinal` is stored as a number and read as something else: a date, say. */
export type Family = 'number' | 'ordinal' | 'category' | 'boolean' | 'string' | 'text' | 'tags' | 'json';

/** How a kind of column turns values into cells and back. */
export interface Codec {
  /** Completes "expected …" in messages. */
  readonly expects: string;
  /** Gives `undefined` for a value of the wrong type, and `null` for one that counts as missing. */
  readonly encode: (value: unknown) => Cell | undefined;
  readonly decode?: (cell: never) => unknown;
  /** A type whose every value `encode` returns as it is. */
  readonly plainType?: string;
  /** Whole numbers that the cells are often multiples of, largest first, for narrower storage. */
  readonly units?: readonly number[];
}

export interface ColumnOptions<Input = unknown> {
  /** Allows missing values. */
  readonly nullable?: boolean;
  readonly unique?: boolean;
  /** Unique, never missing, never changed by an update, and at most one per table. */
  readonly key?: boolean;
  /** Converts each raw value that is not `null` or `undefined` on the way in. */
  readonly parse?: (raw: any) => Input | null | undefined;
  /** Derives the value from the rest of the row, on insert and on every update. */
  readonly from?: (row: any) => Input | null | undefined;
}

export interface StringOptions<Input = unknown> extends ColumnOptions<Input> {
  /** Sorts and compares strings in place of `<`. */
  readonly collate?: Intl.Collator;
}

export interface SearchOptions {
  /** Replaces the folding of case and accents. */
  readonly normalize?: (text: string) => string;
  /** Replaces the splitting of normalised text into words. */
  readonly tokenize?: (text: string) => Iterable<string>;
  /** Words that a search does not require, once they are typed in full. */
  readonly stopWords?: Iterable<string>;
}

export interface TextOptions extends StringOptions<string>, SearchOptions {}

export interface Column<Value = unknown, Input = unknown, F extends Family = Family, Options = {}> {
  /** The builder's name, such as `'date'`. */
  readonly kind: string;
  readonly family: F;
  readonly codec: Codec;
  readonly options: Options & StringOptions & SearchOptions;
  /** The closed set of a category or tags column. */
  readonly values?: readonly unknown[];
  /** Exists for type inference alone. */
  readonly types?: { value: Value; input: Input; options: Options };
}

export type Schema = { readonly [name: string]: Column };

type Types<C extends Column> = NonNullable<C['types']>;
type OptionsOf<C extends Column> = Types<C>['options'];
type Flat<T> = { [K in keyof T]: T[K] } & {};
type NullIn<C extends Column> =
  OptionsOf<C> extends { nullable: infer Flag } ? (true extends Flag ? null : never) : never;

export type Name<S extends Schema> = keyof S & string;

/** The names of the columns of these families. A column of unknown family may be of any. */
export type NameOf<S extends Schema, F extends Family> = {
  [K in Name<S>]: [S[K]['family'] & F] extends [never] ? never : K;
}[Name<S>];

type NameWith<S extends Schema, Options> = {
  [K in Name<S>]: OptionsOf<S[K]> extends Options ? K : never;
}[Name<S>];

export type Value<C extends Column> = Types<C>['value'];
export type ValueOrNull<C extends Column> = Value<C> | NullIn<C>;

/** What a predicate on the column takes: for tags, one tag. */
export type Operand<C extends Column> = C['family'] extends 'tags'
  ? Extract<Value<C>, readonly unknown[]>[number]
  : Types<C>['input'];

/** What a group of the column is named by: for tags, one tag. */
export type GroupValue<C extends Column> = (C['family'] extends 'tags' ? Operand<C> : Value<C>) | NullIn<C>;

type Written<C extends Column> =
  | (OptionsOf<C> extends { parse: (raw: infer Raw) => unknown } ? Raw : Types<C>['input'])
  | NullIn<C>;

/** A row as it is read. */
export type Row<S extends Schema> = Flat<{ -readonly [K in keyof S]: ValueOrNull<S[K]> }>;

type Omissible<S extends Schema> = NameWith<S, { nullable: true } | { from: unknown }>;

/** A row as it is written. */
export type NewRow<S extends Schema> = Flat<
  { [K in Exclude<Name<S>, Omissible<S>>]: Written<S[K]> } & { [K in Omissible<S>]?: Written<S[K]> }
>;

/** A key as a lookup takes it: a date may also be its text, say. */
export type KeyOperand<S extends Schema> = Key<S> | Operand<S[NameWith<S, { key: true }>]>;

/** The key column's value or, without one, a serial number. */
export type Key<S extends Schema> = string extends keyof S
  ? unknown
  : [NameWith<S, { key: true }>] extends [never]
    ? number
    : Value<S[NameWith<S, { key: true }>]>;
