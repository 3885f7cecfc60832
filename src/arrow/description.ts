import { column } from '../schema/column.js';
import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { fromSafeBigint } from '../schema/infer.js';
import type { Column } from '../schema/types.js';
import type { Scalar } from '../schema/values.js';

export const FORMAT_VERSION = 1;

/** The keys of the Arrow metadata: `column` is on each field, and the rest on the schema. */
export const KEYS = {
  version: 'sluice:version',
  rows: 'sluice:rows',
  serials: 'sluice:serials',
  column: 'sluice:column',
} as const;

/** What a snapshot says about a column. */
export interface Description {
  /** Arrow's own field name cannot hold a lone surrogate. */
  readonly name?: string;
  readonly kind: string;
  /** Each value, or each tag, is stored as JSON text. */
  readonly json?: boolean;
  readonly values?: readonly Scalar[];
  readonly nullable?: boolean;
  readonly key?: boolean;
  readonly unique?: boolean;
  readonly stopWords?: readonly string[];
  readonly collate?: Intl.ResolvedCollatorOptions;
  readonly parse?: string;
  /** The functions that only a schema can bring back: option names, and `defineColumn` for a custom type. */
  readonly needs?: readonly string[];
}

/** The functions that a name is enough for. Inference uses them for bigints. */
const PARSERS = new Map<string | undefined, (raw: unknown) => unknown>([
  ['bigint', fromSafeBigint],
  ['String', String],
]);

function builtIn(kind: string): ((...parameters: unknown[]) => Column) | undefined {
  return Object.hasOwn(column, kind) ? (column[kind as keyof typeof column] as () => Column) : undefined;
}

export function isCustom({ kind, family, codec }: Column): boolean {
  return ['ordinal', 'string'].includes(family) && builtIn(kind)?.().codec !== codec;
}

export function describe(field: Field, isUnique: boolean): Description {
  const { kind, options, values } = field.column;
  const parse = [...PARSERS.keys()].find((name) => PARSERS.get(name) === options.parse);
  const collate = options.collate instanceof Intl.Collator ? options.collate.resolvedOptions() : undefined;
  const named: Record<string, unknown> = { parse, collate };
  const needs = [
    ...(isCustom(field.column) ? ['defineColumn'] : []),
    ...(['parse', 'from', 'collate', 'tokenize', 'normalize'] as const).filter(
      (name) => options[name] && !named[name],
    ),
  ];
  return {
    kind: field.family === 'json' ? 'json' : kind,
    values: values as Scalar[] | undefined,
    nullable: options.nullable || undefined,
    key: options.key || undefined,
    unique: (options.key ? options.unique : isUnique) || undefined,
    stopWords: options.stopWords && [...options.stopWords],
    collate,
    parse,
    needs: needs.length > 0 ? needs : undefined,
  };
}

/** The column that a description stands for. A `given` one replaces it, and keeps its unique constraint. */
export function restore(name: string, description: Description, given: Column | undefined): Column {
  const { kind, values, nullable, key, unique, stopWords, collate, parse, needs } = description;
  if (given) {
    const lacksIndex = (key || unique) && given.options && !given.options.key && !given.options.unique;
    return lacksIndex ? { ...given, options: { ...given.options, unique: true } } : given;
  }
  if (needs) {
    fail(
      'INVALID_SCHEMA',
      `Column ${show(name)} was made with ${needs.join(' and ')}, and a snapshot cannot hold functions. ` +
        'Pass a schema that has this column: fromArrow(bytes, schema).',
    );
  }
  const build =
    builtIn(kind) ??
    fail(
      'UNSUPPORTED_VERSION',
      `Column ${show(name)} is of the unknown kind ${show(kind)}. Upgrade rx-sluice.`,
    );
  const all = {
    nullable,
    key,
    unique,
    stopWords,
    collate: collate && new Intl.Collator(collate.locale, collate as Intl.CollatorOptions),
    parse: PARSERS.get(parse),
  };
  const options = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  return values ? build(values, options) : build(options);
}
