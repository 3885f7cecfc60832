import { fail } from './errors.js';
import type { Codec, Column, Family, StringOptions } from './types.js';
import { checkOptions, decodedFrom, isObject } from './values.js';

export interface ColumnDefinition<Value, Input, Stored extends number | string> {
  readonly name: string;
  /** What the column holds inside. Ranges, histograms and sort order follow the stored form. */
  readonly stores: Stored extends number ? 'number' : 'string';
  /** Completes "expected …" in messages. */
  readonly expects?: string;
  /** Returns `undefined`, or throws, for an invalid value; returns `null` for a missing one. */
  readonly encode: (value: Input) => Stored | null | undefined;
  readonly decode: (stored: Stored) => Value;
  /** Whole numbers that stored numbers are often multiples of, largest first. They only save memory. */
  readonly units?: readonly number[];
}

// A default for `O`, or inferring it from the schema around it, would leave `parse` and `from` with untyped parameters.
export type ColumnBuilder<Value, Input, F extends Family> = <const O extends StringOptions<Input>>(
  options?: O,
) => Column<Value, Input, F, NoInfer<O>>;

const COMMON_OPTIONS = ['nullable', 'unique', 'key', 'parse', 'from', 'collate'];
const TEXT_OPTIONS = [...COMMON_OPTIONS, 'tokenize', 'normalize', 'stopWords'];

export function builderOf<Value, Input, F extends Family>(
  kind: string,
  family: F,
  codec: Codec,
): ColumnBuilder<Value, Input, F> {
  return <O>(options = {} as O) => {
    const known = family === 'text' ? TEXT_OPTIONS : COMMON_OPTIONS;
    return {
      kind,
      family,
      codec,
      options: { ...checkOptions(options, known, `column.${kind}()`) } as O & {},
    };
  };
}

/**
 * Makes a column type that is stored as a number or a string, and so is indexed, diffed and written like one.
 *
 * @example
 * const url = defineColumn({
 *   name: 'url',
 *   stores: 'string',
 *   encode: (value: URL | string) => new URL(value).href,
 *   decode: (href: string) => new URL(href),
 * });
 * const pages = table({ address: url({ key: true }) });
 */
export function defineColumn<Value, Input, Stored extends number | string>(
  definition: ColumnDefinition<Value, Input, Stored>,
): ColumnBuilder<Value, Input, Stored extends number ? 'ordinal' : 'string'> {
  const { name, stores, encode, decode, units, expects = `a valid ${name}` } = definition;
  if (
    !['number', 'string'].includes(stores) ||
    typeof encode !== 'function' ||
    typeof decode !== 'function'
  ) {
    fail(
      'INVALID_SCHEMA',
      `defineColumn needs encode and decode functions, and stores: 'number' or 'string'.`,
    );
  }
  const family = stores === 'number' ? 'ordinal' : 'string';
  return builderOf(name, family as Stored extends number ? 'ordinal' : 'string', {
    expects,
    decode(stored: Stored) {
      const value = decode(stored);
      if (isObject(value) && !(value instanceof Date)) decodedFrom.set(value, stored);
      return value;
    },
    units,
    encode(value) {
      const stored = encode(value as Input);
      return stored === null || (typeof stored === stores && !Number.isNaN(stored)) ? stored : undefined;
    },
  });
}
