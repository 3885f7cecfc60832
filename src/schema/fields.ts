import { fail, show } from './errors.js';
import { Field } from './field.js';
import { checkLimit } from './limits.js';
import type { Family, Schema } from './types.js';
import { isPlainObject } from './values.js';

export const NUMERIC: readonly Family[] = ['number', 'ordinal'];
export const SORTABLE: readonly Family[] = [...NUMERIC, 'category', 'boolean', 'string', 'text'];
export const GROUPABLE: readonly Family[] = [...SORTABLE, 'tags'];
export const IDENTIFYING: readonly Family[] = [...NUMERIC, 'category', 'string', 'text'];

/** A checked schema. */
export class Fields {
  readonly schema: Schema;
  readonly all: readonly Field[];
  readonly key: Field | undefined;
  private readonly byName: ReadonlyMap<unknown, Field>;

  constructor(schema: Schema) {
    if (!isPlainObject(schema)) {
      fail(
        'INVALID_SCHEMA',
        `A schema is an object of columns, such as { id: column.number() }, not ${show(schema)}.`,
      );
    }
    const entries = Object.entries(schema);
    checkLimit('columns', entries.length, 'columns');
    this.schema = Object.freeze({ ...schema });
    this.all = entries.map(([name, column], index) => {
      if (!column?.codec) {
        fail(
          'INVALID_SCHEMA',
          `Column ${show(name)} is ${show(column)}. Call a builder, such as column.number().`,
        );
      }
      const field = new Field(name, index, column);
      return column.options.key || column.options.unique
        ? field.require(IDENTIFYING, 'A unique index')
        : field;
    });
    this.byName = new Map(this.all.map((field) => [field.name, field]));

    const keys = this.all.filter((field) => field.column.options.key);
    this.key = keys[0];
    if (keys.length > 1) {
      const names = show(keys.map((field) => field.name));
      fail('INVALID_SCHEMA', `A table has at most one key, not ${names}. Make the others unique.`);
    }
    if (this.key?.nullable) fail('INVALID_SCHEMA', `The key ${this.key.label} cannot be nullable.`);
  }

  find(name: unknown): Field | undefined {
    return this.byName.get(name);
  }

  get(name: unknown): Field {
    return this.byName.get(name) ?? this.refuse(name, '');
  }

  /** One name or a list of at least one. */
  list(names: unknown): Field[] {
    const fields = (Array.isArray(names) ? [...new Set(names)] : [names]).map((name) => this.get(name));
    return fields.length > 0 ? fields : fail('INVALID_VALUE', 'Name at least one column.');
  }

  refuse(name: unknown, place: string): never {
    const names = this.all.slice(0, 50).map((field) => field.name);
    return fail(
      'UNKNOWN_COLUMN',
      `Unknown column ${show(name)}${place}. The schema has: ${names.join(', ')}.`,
    );
  }
}
