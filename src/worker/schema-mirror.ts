import { column } from '../schema/column.js';
import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { Fields } from '../schema/fields.js';
import { anyColumn } from '../schema/infer.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Column, Schema } from '../schema/types.js';
import { type Cell, isMissing } from '../schema/values.js';

/*
 * Functions cannot cross threads. `parse`, `from` and a text column's analyzer run in the worker alone, so the
 * other thread does without them. It does need a custom type's codec, to check predicates and to make values.
 */

/** A column without its functions. */
export interface ColumnDescription {
  readonly name: string;
  readonly kind: string;
  readonly isCustom: boolean;
  readonly hasParse: boolean;
  readonly hasAnalyzer: boolean;
  readonly values: Column['values'];
  readonly options: Pick<Column['options'], 'nullable' | 'unique' | 'key'>;
  readonly collation: Intl.ResolvedCollatorOptions | undefined;
}

export function describeColumn({
  name,
  column: { kind, family, codec, values, options },
}: Field): ColumnDescription {
  const { nullable, unique, key, parse, collate, tokenize, normalize, stopWords } = options;
  return {
    name,
    kind,
    isCustom: family !== 'json' && codec.decode !== undefined && codec !== column.date().codec,
    hasParse: parse !== undefined,
    hasAnalyzer: Boolean(tokenize ?? normalize ?? stopWords),
    values,
    options: { nullable, unique, key },
    collation: collate?.resolvedOptions(),
  };
}

/** Takes any text for a word, and so leaves it to the worker to say that a search is blank. */
const UNDECIDED = { normalize: (text: string) => text, tokenize: (text: string) => [text] };

function mirror(description: ColumnDescription, schema: Schema | undefined): Column {
  const { name, kind, isCustom, hasAnalyzer, values, collation } = description;
  const given = schema && Object.hasOwn(schema, name) ? schema[name] : undefined;
  if (schema && given?.kind !== kind)
    fail('INVALID_SCHEMA', `The worker's table has the ${kind} column ${show(name)}. Pass the same schema.`);
  if (isCustom && !given) {
    const advice = 'Pass the schema as well: connectTable(worker, schema).';
    fail('INVALID_SCHEMA', `Column ${show(name)} has the custom type ${show(kind)}. ${advice}`);
  }
  // The worker's key and order count, whatever the schema says, or deltas would be misapplied.
  const options = {
    ...description.options,
    collate: collation && new Intl.Collator(collation.locale, collation as Intl.CollatorOptions),
  };
  if (given) return { ...given, options: { ...given.options, ...options } };
  // Only inference makes this kind, for values that JSON cannot hold.
  if (kind === 'any') return anyColumn(options);
  if (hasAnalyzer) Object.assign(options, UNDECIDED);
  const build = column[kind as keyof typeof column] as (...parameters: unknown[]) => Column;
  return values ? build(values, options) : build(options);
}

/** The worker's columns, as the connecting thread sees them. */
export function mirrorFields(columns: readonly ColumnDescription[], schema: Schema | undefined): Fields {
  const fields = new Fields(Object.fromEntries(columns.map((entry) => [entry.name, mirror(entry, schema)])));
  for (const name in schema) fields.get(name);
  return fields;
}

export type RowMapper = (row: unknown, index?: number) => unknown;

/**
 * Has the values of custom types in a written row cross as cells, since an instance of a class would not survive.
 * `convert` goes one way or the other. What `parse` takes is raw, and crosses as it is.
 */
export function customValueMapper(
  fields: Fields,
  columns: readonly ColumnDescription[],
  convert: (field: Field, value: Cell, index: number | undefined) => unknown,
): RowMapper {
  const custom = fields.all.filter(({ index }) => columns[index].isCustom && !columns[index].hasParse);
  return (row, index) => {
    if (custom.length === 0 || typeof row !== 'object' || row === null || Array.isArray(row)) return row;
    const copy: AnyRow = { ...row };
    for (const field of custom) {
      const value = Object.hasOwn(copy, field.name) ? copy[field.name] : undefined;
      if (!isMissing(value)) copy[field.name] = convert(field, value as Cell, index);
    }
    return copy;
  };
}
