import { fail, show } from '../schema/errors.js';
import { frozenJson } from '../schema/json.js';
import { isPlainObject } from '../schema/values.js';
import { checkOptions } from './options.js';
import { isId, keyOf } from './keys.js';
import { checkStoreLimit } from './limits.js';
import type { CollectionSchema, Id, LayoutSetting, StoredRecord, StoreSchemas } from './types.js';

export interface Link {
  readonly field: string;
  readonly to: string;
  readonly many: boolean;
}

export type Definitions = ReadonlyMap<string, Definition>;

const SETTINGS: readonly unknown[] = ['auto', 'embed', 'reference'];
const NAME = /^\p{L}[\p{L}\p{N}_.-]*$/u;
/** Changing a copy rewrites its holder, so a record with more characters of JSON than this holds none. */
const LONGEST_HOLDER = 65_536;
const RESERVED = ['settled', 'stats', 'close', 'then'];

export function checkLayout(
  layout: unknown,
  code: 'INVALID_SCHEMA' | 'INVALID_VALUE' = 'INVALID_VALUE',
): LayoutSetting {
  if (SETTINGS.includes(layout)) return layout as LayoutSetting;
  return fail(code, `A layout is "auto", "embed" or "reference", not ${show(layout)}.`);
}

export function define(schemas: StoreSchemas): Definitions {
  if (!isPlainObject(schemas)) {
    fail(
      'INVALID_SCHEMA',
      `A store takes collections, such as { users: { key: 'id' } }, not ${show(schemas)}.`,
    );
  }
  const names = Object.keys(schemas);
  return new Map(names.map((name) => [name, new Definition(name, schemas[name], names)]));
}

/** The ids in a link field. A record from before the link was declared may hold anything there. */
export function idsIn(record: StoredRecord, { field }: Link): Id[] {
  const value: unknown = record[field];
  return (Array.isArray(value) ? value : [value]).filter(isId);
}

/** A checked collection schema, which in turn checks ids and records. */
export class Definition {
  readonly name: string;
  readonly key: string;
  readonly links: readonly Link[];
  readonly layout: LayoutSetting;
  readonly maxLinks: number;

  constructor(name: string, schema: CollectionSchema, collections: readonly string[]) {
    const owner = `Collection ${show(name)}`;
    const refuse = (problem: string): never => fail('INVALID_SCHEMA', `${owner} ${problem}.`);
    if (!NAME.test(name))
      refuse('needs a name that starts with a letter and has only letters, digits, _ . and -');
    if (RESERVED.includes(name)) refuse('has a name that the store itself uses. Choose another');
    checkOptions(schema, ['key', 'links', 'layout', 'maxLinks'], owner, 'INVALID_SCHEMA');
    const { key, links = {}, layout = 'auto', maxLinks = 1000 } = schema;
    if (typeof key !== 'string' || !key) refuse(`needs the name of its id field as key, not ${show(key)}`);
    if (typeof maxLinks !== 'number' || !(maxLinks >= 0))
      refuse(`needs a maxLinks of 0 or more, not ${show(maxLinks)}`);
    if (!isPlainObject(links)) refuse(`needs links such as { friends: { to: 'users' } }, not ${show(links)}`);

    this.name = name;
    this.key = key;
    this.layout = checkLayout(layout, 'INVALID_SCHEMA');
    this.maxLinks = Math.min(maxLinks, Number.MAX_SAFE_INTEGER);
    this.links = Object.entries(links).map(([field, link]) => {
      checkOptions(link, ['to', 'many'], `Link ${show(field)} of ${show(name)}`, 'INVALID_SCHEMA');
      const { to, many = false } = link;
      if (field === key) refuse(`cannot use its key ${show(key)} as a link`);
      if (!collections.includes(to))
        refuse(`links ${show(field)} to ${show(to)}. Name one of: ${collections.join(', ')}`);
      if (typeof many !== 'boolean')
        refuse(`needs true or false as many of ${show(field)}, not ${show(many)}`);
      return { field, to, many };
    });
  }

  get schema(): CollectionSchema {
    const { key, layout, maxLinks } = this;
    const links = Object.fromEntries(this.links.map(({ field, to, many }) => [field, { to, many }]));
    return { key, links, layout, maxLinks };
  }

  keyOf(id: unknown): string {
    return keyOf(this.name, this.checkId(id, this.key));
  }

  /** A checked copy of a record or patch, without its `undefined` fields. */
  check(record: unknown): StoredRecord {
    if (!isPlainObject(record)) {
      fail('INVALID_VALUE', `A record of ${show(this.name)} must be a plain object, not ${show(record)}.`);
    }
    const checked = { ...record };
    for (const field of Object.keys(checked)) {
      if (checked[field] === undefined) delete checked[field];
      else checked[field] = this.checkField(field, checked[field]);
    }
    return checked;
  }

  /** The keys that a record, whose JSON is `data`, keeps slots for. */
  targetsOf(record: StoredRecord, data: string): Set<string> {
    const targets = new Set<string>();
    if (data.length > LONGEST_HOLDER) return targets;
    for (const link of this.links) for (const id of idsIn(record, link)) targets.add(keyOf(link.to, id));
    return targets;
  }

  private checkField(field: string, value: unknown): unknown {
    if (value === null) return value;
    const link = this.links.find((each) => each.field === field);
    if (!link) {
      return (
        frozenJson(value) ?? this.refuse(field, 'JSON (write a date as ISO 8601 text or milliseconds)', value)
      );
    }
    if (!link.many) return this.checkId(value, field);
    if (!Array.isArray(value)) this.refuse(field, 'an array of ids', value);
    checkStoreLimit('links', value.length, `ids in ${show(field)}`);
    return [...value].map((id) => this.checkId(id, field));
  }

  private checkId(id: unknown, field: string): Id {
    if (!isId(id)) this.refuse(field, 'an id, which is a string or a finite number', id);
    if (typeof id === 'string') checkStoreLimit('idLength', id.length, 'characters in an id');
    return id;
  }

  private refuse(field: string, expected: string, value: unknown): never {
    return fail(
      'INVALID_VALUE',
      `Field ${show(field)} of ${show(this.name)}: expected ${expected}, got ${show(value)}.`,
    );
  }
}
