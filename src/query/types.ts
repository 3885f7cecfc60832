import type { Input } from '../reactive/param.js';
import type { Stream } from '../reactive/source.js';
import type { Column, GroupValue, Name, NameOf, NewRow, Operand, Schema, Value } from '../schema/types.js';

export type NumericName<S extends Schema> = NameOf<S, 'number' | 'ordinal'>;
export type SortableName<S extends Schema> = NameOf<
  S,
  'number' | 'ordinal' | 'category' | 'boolean' | 'string' | 'text'
>;
export type GroupableName<S extends Schema> = SortableName<S> | NameOf<S, 'tags'>;
export type UniqueName<S extends Schema> = NameOf<S, 'number' | 'ordinal' | 'category' | 'string' | 'text'>;

type Nullish = null | undefined;
type List<T> = readonly T[] | ReadonlySet<T>;
/** `T` if the column is of one of the families, or of an unknown one. */
type If<C extends Column, F, T> = [C['family'] & F] extends [never] ? never : T;

export type Range<V> =
  | readonly V[]
  | { readonly gt?: V; readonly gte?: V; readonly lt?: V; readonly lte?: V };
export type RangeInput<V> = Range<V> | Stream<Range<V | Nullish> | Nullish>;
export type CategoryInput<V> = Input<V | List<V | null>>;

/** `Off` is what else an operand may be: nothing in a constant, and `null` or `undefined` in an emission. */
interface Operators<
  C extends Column,
  Off,
  V = Operand<C>,
  Ordered = If<C, 'number' | 'ordinal' | 'string' | 'text', V>,
> {
  readonly eq?: V | Off;
  readonly ne?: V | Off;
  readonly gt?: Ordered | Off;
  readonly gte?: Ordered | Off;
  readonly lt?: Ordered | Off;
  readonly lte?: Ordered | Off;
  readonly between?: readonly (Ordered | Off)[] | Off;
  readonly in?: List<V | null> | Off;
  readonly notIn?: List<V | null> | Off;
  readonly all?: If<C, 'tags', List<V>> | Off;
  readonly search?: If<C, 'text', string> | Off;
  readonly missing?: boolean | Off;
}

export type Condition<C extends Column, Off = never> = C['family'] extends 'json'
  ? { readonly missing?: boolean | Off } | Off
  : | Operand<C>
    | If<C, 'category' | 'boolean' | 'string' | 'text' | 'tags', List<Operand<C> | null>>
    | Operators<C, Off>
    | Off;

export type Where<S extends Schema> = {
  readonly [K in keyof S]?: Condition<S[K]> | Stream<Condition<S[K], Nullish>>;
};
export type EmittedWhere<S extends Schema> = { readonly [K in keyof S]?: Condition<S[K], Nullish> };
export type WhereInput<S extends Schema> = Where<S> | Stream<EmittedWhere<S> | Nullish>;

export type Direction = 'asc' | 'desc';
type OrderKey<N> = N | readonly [N, Direction] | { readonly column: N; readonly direction?: Direction };
export type Order<S extends Schema> = OrderKey<SortableName<S>> | readonly OrderKey<SortableName<S>>[];

/** A row as it is written. Only a table of the caller's own objects has properties beyond the schema. */
export type Written<S extends Schema, R> = NewRow<S> & Omit<R, keyof S>;
export type Patch<S extends Schema, R> = Partial<Written<S, R>>;

export type Aggregates<S extends Schema> = {
  readonly [name: string]:
    | 'count'
    | { readonly sum: NameOf<S, 'number'> }
    | { readonly avg: NameOf<S, 'number'> }
    | { readonly min: NumericName<S> }
    | { readonly max: NumericName<S> }
    | { readonly distinct: SortableName<S> };
};

export type Aggregated<S extends Schema, A> = {
  -readonly [K in keyof A]: A[K] extends { min: infer C extends Name<S> } | { max: infer C extends Name<S> }
    ? Value<S[C]> | null
    : A[K] extends { avg: unknown }
      ? number | null
      : number;
};

export type Group<S extends Schema, C extends Name<S>, A> = { [K in C]: GroupValue<S[K]> } & Aggregated<S, A>;

export interface FacetOptions<C extends Column, A> {
  /** At most this many of the largest buckets, besides those that `keep` names. */
  readonly limit?: number;
  /** Also lists the table's values that the result lacks. */
  readonly zeros?: boolean;
  /** Values that stay listed whatever their count, such as ticked boxes. */
  readonly keep?: CategoryInput<Operand<C>>;
  readonly aggregates?: A;
}
