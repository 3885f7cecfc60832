import { fail, messageOf, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { GROUPABLE } from '../schema/fields.js';
import { checkLimit } from '../schema/limits.js';
import { checkOptions, isPlainObject } from '../schema/values.js';
import type { Backend } from './backend.js';
import { categoryTerm, rangeTerm } from './conditions.js';
import type { IndexDefinition } from './define-index.js';
import type { Plan } from './plan.js';
import * as predicates from './predicates.js';
import { Selection } from './selection.js';
import { checkCount, orderClause } from './shaping.js';
import { ALL, BOUNDS, extentOver, group, leavesOf, off, type Term } from './term.js';
import { QUERY_JSON_VERSION } from './to-json.js';

/** What a saved view can only name. */
export interface FromJsonOptions {
  /** The table that each `related` column points at, where that is another table. */
  readonly related?: { readonly [column: string]: object };
  /** The custom indexes that keep a structure of their own. */
  readonly indexes?: readonly IndexDefinition[];
}

const PROPERTIES = new Map<unknown, readonly string[]>([
  ['all', []],
  ['off', ['columns']],
  ['range', ['column', ...BOUNDS]],
  ['in', ['column', 'values']],
  ['text', ['columns', 'text']],
  ['match', ['columns', 'means']],
  ['search', ['index', 'value']],
  ['related', ['column', 'self', 'query']],
  ['and', ['of']],
  ['or', ['of']],
  ['not', ['of']],
]);

function listOf(json: unknown, what: string): unknown[] {
  if (!Array.isArray(json))
    fail('INVALID_QUERY', `In a saved view, ${what} must be an array, not ${show(json)}.`);
  checkLimit('listValues', json.length, `items in ${what}`);
  return Array.from(json);
}

function valueOf(field: Field, json: unknown): unknown {
  if (json === null) return null;
  const cell =
    isPlainObject(json) && (json.infinity === 1 || json.infinity === -1) ? json.infinity * Infinity : json;
  if (typeof cell === 'object' || (field.isNumeric && typeof cell !== 'number')) {
    field.refuse(undefined, `a saved view cannot hold ${show(json)} here`);
  }
  return field.attempt((stored) => field.decode(stored), cell, undefined);
}

/** Reads untrusted JSON, counting as it goes so that an oversized view is refused before it is built. */
class JsonReader {
  private readonly options: FromJsonOptions;
  private terms = 0;
  private values = 0;
  private characters = 0;

  constructor(options: FromJsonOptions = {}) {
    this.options = options;
  }

  plan(backend: Backend, json: unknown, depth = 0): Plan {
    const { fields } = backend;
    if (isPlainObject(json) && typeof json.version === 'number' && json.version > QUERY_JSON_VERSION) {
      fail(
        'UNSUPPORTED_VERSION',
        `This saved view has version ${json.version}. Upgrade rx-sluice to open it.`,
      );
    }
    const view = checkOptions(
      json,
      ['version', 'where', 'orderBy', 'offset', 'limit', 'select'],
      'A saved view',
    );
    if (view.version !== QUERY_JSON_VERSION)
      fail('INVALID_QUERY', `A saved view has no version ${show(view.version)}.`);
    const terms = listOf(view.where, 'where').map((term) => this.term(backend, term, depth + 1));
    extentOver(terms);
    return {
      backend,
      terms,
      order: view.orderBy === undefined ? [] : [orderClause(fields, listOf(view.orderBy, 'orderBy'))],
      offset: view.offset === undefined ? undefined : { value: checkCount(view.offset, 'offset') },
      limit: view.limit === undefined ? undefined : { value: checkCount(view.limit, 'limit') },
      select:
        view.select === undefined
          ? undefined
          : fields.list(listOf(view.select, 'select')).map(({ name }) => name),
    };
  }

  term(backend: Backend, json: unknown, depth = 1): Term {
    checkLimit('queryDepth', depth - 1, 'levels of nesting in a query');
    checkLimit('queryTerms', ++this.terms, 'terms in a query');
    const properties = isPlainObject(json) ? PROPERTIES.get(json.op) : undefined;
    if (!properties) fail('UNKNOWN_OPERATOR', `A saved view cannot hold the term ${show(json)}.`);
    const term = checkOptions(json, ['op', ...properties], 'A term of a saved view');
    const { fields } = backend;
    const columns = (): string[] => listOf(term.columns, 'columns').map((name) => fields.get(name).name);

    switch (term.op) {
      case 'all':
        return ALL;
      case 'off':
        return off(columns());
      case 'range': {
        const field = fields.get(term.column);
        const bounds = BOUNDS.filter((bound) => bound in term).map((bound) => [
          bound,
          valueOf(field, term[bound]),
        ]);
        return rangeTerm(field, Object.fromEntries(bounds), false);
      }
      case 'in': {
        const field = fields.get(term.column);
        const values = listOf(term.values, 'values');
        checkLimit('listValues', (this.values += values.length), 'values in a saved view');
        if (values.some((value) => value !== null)) field.require(GROUPABLE, 'in');
        return categoryTerm(
          field,
          values.map((value) => valueOf(field, value)),
        );
      }
      case 'text':
        if (typeof term.text !== 'string')
          fail('INVALID_QUERY', `A saved search cannot be ${show(term.text)}.`);
        checkLimit(
          'searchLength',
          (this.characters += term.text.length),
          'characters of search in a saved view',
        );
        return predicates.text(fields, columns(), term.text);
      case 'match':
        return { op: 'match', columns: columns(), means: this.plainTerm(backend, term.means, depth + 1) };
      case 'search': {
        const index = this.options.indexes?.find(({ name }) => name === term.index);
        if (!index)
          fail('INVALID_QUERY', `This view uses the index ${show(term.index)}. Pass it in { indexes }.`);
        return predicates.match(fields, index, term.value);
      }
      case 'related':
        return predicates.related(
          backend,
          term.column,
          this.plan(this.targetOf(backend, term), term.query, depth),
        );
      default: {
        const operands = listOf(term.of, 'of').map((operand) => this.term(backend, operand, depth + 1));
        if (term.op === 'not' ? operands.length !== 1 : term.op === 'and' && operands.length === 0) {
          fail('INVALID_QUERY', `In a saved view, ${show(term.op)} cannot have ${operands.length} operands.`);
        }
        return group(term.op as 'and' | 'or' | 'not', operands);
      }
    }
  }

  /** What a custom index means is made of conditions on the table's own columns. */
  private plainTerm(backend: Backend, json: unknown, depth: number): Term {
    const term = this.term(backend, json, depth);
    if (leavesOf(term).some(({ op }) => op === 'related' || op === 'search' || op === 'match')) {
      fail('INVALID_QUERY', 'In a saved view, a match holds only conditions on columns.');
    }
    return term;
  }

  private targetOf(backend: Backend, { column, self }: Record<string, unknown>): Backend {
    const { name } = backend.fields.get(column);
    if (self === true) return backend;
    const { related = {} } = this.options;
    if (Object.hasOwn(related, name)) return Selection.planOf(related[name]).backend;
    return fail(
      'INVALID_QUERY',
      `This view relates ${show(name)} to another table. Pass that table in { related }.`,
    );
  }
}

function parseText(text: string): unknown {
  checkLimit('savedViewLength', text.length, 'characters in a saved view');
  try {
    return JSON.parse(text);
  } catch (cause) {
    return fail('INVALID_QUERY', `A saved view must be JSON. ${messageOf(cause)}`, { cause });
  }
}

export function fromJson(backend: Backend, json: unknown, options?: FromJsonOptions): Plan {
  return new JsonReader(options).plan(backend, typeof json === 'string' ? parseText(json) : json);
}
