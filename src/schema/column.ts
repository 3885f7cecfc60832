import { DAY, toInstant } from './dates.js';
import { builderOf, type ColumnBuilder, defineColumn } from './define-column.js';
import { show } from './errors.js';
import { frozenJson } from './json.js';
import type { Codec, Column, ColumnOptions, StringOptions, TextOptions } from './types.js';
import type { Scalar } from './values.js';

type Holding<F, V> = F extends 'tags' ? readonly V[] : V;
type SetColumn<F extends 'category' | 'tags', V, O> = Column<Holding<F, V>, Holding<F, V>, F, O>;

interface SetBuilder<F extends 'category' | 'tags'> {
  <const V extends Scalar, const O extends StringOptions<Holding<F, V>>>(
    values: readonly V[],
    options?: O,
  ): SetColumn<F, V, NoInfer<O>>;
  <const O extends StringOptions<Holding<F, Scalar>>>(options?: O): SetColumn<F, Scalar, NoInfer<O>>;
}

interface JsonBuilder {
  <T = unknown>(options: ColumnOptions<T> & { nullable: true }): Column<T, T, 'json', { nullable: true }>;
  <T = unknown>(options: ColumnOptions<T> & { from: unknown }): Column<T, T, 'json', { from: unknown }>;
  <T = unknown>(options?: ColumnOptions<T>): Column<T, T, 'json'>;
}

export interface ColumnBuilders {
  /** Any double, read back exactly. */
  readonly number: ColumnBuilder<number, number, 'number'>;
  /** Takes a `Date`, epoch milliseconds or ISO 8601 text (UTC without a zone); returns a `Date`. */
  readonly date: ColumnBuilder<Date, Date | number | string, 'ordinal'>;
  /** A string, number or boolean that repeats. A list of values closes the set and narrows the type. */
  readonly category: SetBuilder<'category'>;
  /** An array of category values. */
  readonly tags: SetBuilder<'tags'>;
  readonly boolean: ColumnBuilder<boolean, boolean, 'boolean'>;
  /** A string that is matched whole, such as an id or an e-mail address. */
  readonly string: ColumnBuilder<string, string, 'string'>;
  /** A string that is searched by word. */
  readonly text: <const O extends TextOptions>(options?: O) => Column<string, string, 'text', NoInfer<O>>;
  /** Any JSON value, carried and not indexed. */
  readonly json: JsonBuilder;
}

function primitive(type: 'number' | 'string' | 'boolean'): Codec {
  return {
    expects: `a ${type}`,
    plainType: type,
    encode: (value) => (typeof value === type ? (value as Scalar) : undefined),
  };
}

function categoryCodec(values: readonly unknown[] | undefined): Codec {
  const allowed = values && new Set(values);
  return {
    expects: values ? `one of ${show(values)}` : 'a string, number or boolean',
    plainType: values ? undefined : 'string',
    encode(value) {
      if (allowed && !allowed.has(value)) return undefined;
      if (typeof value === 'string' || typeof value === 'boolean') return value;
      return typeof value === 'number' && !Number.isNaN(value) ? value + 0 : undefined;
    },
  };
}

/** The codec of a tags column is that of one tag. */
function setBuilder<F extends 'category' | 'tags'>(family: F): SetBuilder<F> {
  return ((first?: unknown, second?: StringOptions) => {
    const values = Array.isArray(first) ? [...(first as unknown[])] : undefined;
    const options = (values ? second : (first ?? second)) as StringOptions | undefined;
    return { ...builderOf(family, family, categoryCodec(values))(options), values };
  }) as SetBuilder<F>;
}

/** The built-in column types. */
export const column: ColumnBuilders = {
  number: builderOf('number', 'number', primitive('number')),
  date: defineColumn({
    name: 'date',
    stores: 'number',
    expects: 'a Date, epoch milliseconds or ISO 8601 text',
    encode: (value: Date | number | string) => toInstant(value),
    decode: (instant: number) => new Date(instant),
    units: [DAY, 60_000, 1000],
  }),
  category: setBuilder('category'),
  tags: setBuilder('tags'),
  boolean: builderOf('boolean', 'boolean', primitive('boolean')),
  string: builderOf('string', 'string', primitive('string')),
  text: builderOf('text', 'text', primitive('string')),
  json: builderOf('json', 'json', { expects: 'a JSON value', encode: frozenJson }) as JsonBuilder,
};
