import { isStream } from '../reactive/source.js';
import { fail, MISSING_ADVICE, show } from '../schema/errors.js';
import { type Fields, GROUPABLE, NUMERIC } from '../schema/fields.js';
import { isNullish, isPlainObject } from '../schema/values.js';
import type { Backend } from './backend.js';
import { categoryTerm, conditionTerm, rangeTerm } from './conditions.js';
import { checkIndex, type IndexDefinition } from './define-index.js';
import type { Plan } from './plan.js';
import { textTerm } from './search.js';
import { allOf, extentOver, type FilterTerm, group, type InputTerm, off, type Term } from './term.js';

/* One function per narrowing method of a query. Each checks its arguments and gives the terms to add. */

function predicate(
  kind: InputTerm['kind'],
  columns: readonly string[],
  input: unknown,
  parse: (value: unknown, emitted: boolean) => Term,
  reader?: object,
): Term {
  if (!isNullish(input) && !isStream(input)) return parse(input, false);
  const label = `${kind}(${columns.map((column) => show(column)).join(', ')})`;
  if (isNullish(input)) {
    fail('INVALID_VALUE', `${label} was given ${input}. ${MISSING_ADVICE}.`);
  }
  const parseEmitted = (value: unknown): Term => (isNullish(value) ? off(columns) : parse(value, true));
  return { op: 'input', kind, columns, reader, param: { stream: input, label, parse: parseEmitted } };
}

export function range(fields: Fields, column: unknown, input: unknown): Term {
  const field = fields.get(column).require(NUMERIC, 'range');
  return predicate('range', [field.name], input, (value, emitted) => rangeTerm(field, value, emitted));
}

export function category(fields: Fields, column: unknown, input: unknown): Term {
  const field = fields.get(column).require(GROUPABLE, 'category');
  return predicate('category', [field.name], input, (value) => categoryTerm(field, value));
}

export function text(fields: Fields, columns: unknown, input: unknown): Term {
  const searched = fields.list(columns).map((field) => field.require(['text'], 'text'));
  const names = searched.map((field) => field.name);
  return predicate('text', names, input, (value) => textTerm(searched, value));
}

export function filter(input: unknown): Term {
  return predicate('filter', [], input, (test) =>
    typeof test === 'function'
      ? { op: 'filter', test: test as FilterTerm['test'] }
      : fail('INVALID_VALUE', `filter takes a function, not ${show(test)}.`),
  );
}

function mentionedColumns(fields: Fields, conditions: unknown): string[] {
  if (!isPlainObject(conditions)) {
    const advice = isNullish(conditions) ? ` ${MISSING_ADVICE} on a column.` : '';
    fail('INVALID_VALUE', `where takes an object of conditions, not ${show(conditions)}.${advice}`);
  }
  return Object.keys(conditions).map((name) => fields.get(name).name);
}

export function where(fields: Fields, input: unknown): Term[] {
  if (isStream(input)) {
    // Any column may turn up in an emission, so each has a term, which `without` can then drop.
    return fields.all.map((field) =>
      predicate(
        'where',
        [field.name],
        input,
        (conditions) => {
          const mentioned = mentionedColumns(fields, conditions);
          return mentioned.includes(field.name)
            ? conditionTerm(field, (conditions as Record<string, unknown>)[field.name], true)
            : { ...off([field.name]), absent: mentioned.length > 0 };
        },
        fields,
      ),
    );
  }
  const terms = mentionedColumns(fields, input).map((name) =>
    predicate('where', [name], (input as Record<string, unknown>)[name], (condition, emitted) =>
      conditionTerm(fields.get(name), condition, emitted),
    ),
  );
  return terms.length > 0 ? terms : [off([])];
}

export function match(fields: Fields, index: unknown, input: unknown): Term {
  checkIndex(index);
  const columns = fields.list(index.columns).map((field) => field.name);
  return predicate('match', columns, input, (value) => matchTerm(fields, index, columns, value), index);
}

function matchTerm(fields: Fields, index: IndexDefinition, columns: readonly string[], value: unknown): Term {
  if (index.isOff?.(value as never)) return off(columns);
  if ('create' in index) {
    const isObject = typeof value === 'object' || typeof value === 'function';
    return { op: 'search', columns, index, value, emission: isObject ? Symbol() : undefined };
  }
  const alternatives = [index.where(value as never)].flat().map((conditions) => {
    const terms = mentionedColumns(fields, conditions).map((name) =>
      conditionTerm(fields.get(name), conditions[name], true),
    );
    return terms.length > 0 ? allOf(terms) : off(columns);
  });
  return { op: 'match', columns, means: group('or', alternatives) };
}

export function related(backend: Backend, column: unknown, target: Plan): Term {
  const field = backend.fields.get(column).require(GROUPABLE, 'related');
  if (backend.constructor !== target.backend.constructor) {
    fail('TABLE_MISMATCH', `related(${field.label}) cannot link a local table and a remote one.`);
  }
  const { key } = target.backend.fields;
  if (!key) fail('INVALID_QUERY', `related(${field.label}) needs a table with a key column to point at.`);
  const holdsAnyType = [field, key].some(({ family }) => family === 'category' || family === 'tags');
  if (!holdsAnyType && (field.isNumeric !== key.isNumeric || field.family === 'boolean')) {
    const [from, to] = [field, key].map(({ name, column: { kind } }) => `${kind} column ${show(name)}`);
    fail('WRONG_COLUMN_TYPE', `The ${from} cannot hold keys of the ${to}.`);
  }
  return { op: 'related', column: field.name, target, ...extentOver(target.terms) };
}
