import { isStream } from '../reactive/source.js';
import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { GROUPABLE, NUMERIC } from '../schema/fields.js';
import { checkLimit } from '../schema/limits.js';
import type { Family } from '../schema/types.js';
import { checkOptions, isNullish, isPlainObject, type Scalar } from '../schema/values.js';
import { textTerm } from './search.js';
import { allOf, BOUNDS, type Bounds, group, off, type Term } from './term.js';

/*
 * These turn what a caller wrote into terms. `emitted` says that it came from an observable, where `null` means
 * "off". In a constant it is far more likely a mistake, and `Field.operand` refuses it.
 */

const COMPARABLE: readonly Family[] = [...NUMERIC, 'string', 'text'];
const OPERATORS = ['eq', 'ne', ...BOUNDS, 'between', 'in', 'notIn', 'all', 'search', 'missing'];

function asList(value: unknown): readonly unknown[] | undefined {
  return Array.isArray(value) ? value : value instanceof Set ? [...value] : undefined;
}

/** One value or a list of them, as cells. */
export function cellsOf(field: Field, value: unknown): (Scalar | null)[] {
  const list = asList(value);
  if (!list) return [field.operand(value)];
  checkLimit('listValues', list.length, `values in a list for column ${field.label}`);
  return Array.from(list, (item) => (item === null ? null : field.operand(item)));
}

export function categoryTerm(field: Field, value: unknown): Term {
  return { op: 'in', column: field.name, values: cellsOf(field, value) };
}

export function rangeTerm(field: Field, range: unknown, emitted: boolean): Term {
  if (Array.isArray(range) && range.length === 2) {
    const term = boundsTerm(field, { gte: range[0], lte: range[1] }, emitted);
    if (term.op !== 'range' || term.gte === undefined || term.lte === undefined) return term;
    return field.compare(term.gte, term.lte) > 0 ? { ...term, gte: term.lte, lte: term.gte } : term;
  }
  if (!isPlainObject(range))
    field.refuse(undefined, `a range is [a, b] or { gt, gte, lt, lte }, not ${show(range)}`);
  return boundsTerm(field, checkOptions(range, BOUNDS, `The range on ${field.label}`), emitted);
}

function boundsTerm(field: Field, given: Record<string, unknown>, emitted: boolean): Term {
  field.require(COMPARABLE, 'A comparison');
  const term: Bounds & { op: 'range'; column: string } = { op: 'range', column: field.name };
  let bounded = false;
  for (const bound of BOUNDS) {
    if (!(bound in given) || (emitted && isNullish(given[bound]))) continue;
    term[bound] = field.operand(given[bound]);
    bounded = true;
  }
  return bounded ? term : off([field.name]);
}

/** One condition of a `where` object. */
export function conditionTerm(field: Field, condition: unknown, emitted: boolean): Term {
  if (emitted && isNullish(condition)) return off([field.name]);
  if (isStream(condition)) field.refuse(undefined, 'an emitted condition cannot hold another observable');
  if (!isPlainObject(condition)) {
    if (field.isNumeric && asList(condition)) {
      field.refuse(undefined, `${show(condition)} is ambiguous. Use { between: [a, b] } or { in: [...] }`);
    }
    return categoryTerm(field.require(GROUPABLE, 'A comparison'), condition);
  }

  const operators = Object.keys(checkOptions(condition, OPERATORS, `The condition on ${field.label}`));
  const others = operators.filter((operator) => !(BOUNDS as readonly string[]).includes(operator));
  const terms = others.map((operator) =>
    emitted && isNullish(condition[operator])
      ? off([field.name])
      : operatorTerm(field, operator, condition[operator], emitted),
  );
  if (others.length < operators.length) terms.push(boundsTerm(field, condition, emitted));
  return terms.length === 0 ? off([field.name]) : allOf(terms);
}

function operatorTerm(field: Field, operator: string, operand: unknown, emitted: boolean): Term {
  const anyOf = (values: (Scalar | null)[]): Term => ({ op: 'in', column: field.name, values });
  // A missing value matches no comparison, so it is left out with the rest.
  const noneOf = (values: (Scalar | null)[]): Term => group('not', [anyOf([...values, null])]);
  const list = (): (Scalar | null)[] =>
    cellsOf(
      field,
      asList(operand) ?? field.refuse(undefined, `${operator} takes an array, not ${show(operand)}`),
    );

  if (operator === 'missing') {
    if (typeof operand !== 'boolean')
      field.refuse(undefined, `missing takes true or false, not ${show(operand)}`);
    return operand ? anyOf([null]) : noneOf([]);
  }
  field.require(operator === 'search' ? ['text'] : operator === 'all' ? ['tags'] : GROUPABLE, operator);
  switch (operator) {
    case 'eq':
      return anyOf([field.operand(operand)]);
    case 'ne':
      return noneOf([field.operand(operand)]);
    case 'in':
      return anyOf(list());
    case 'notIn':
      return noneOf(list());
    case 'all': {
      const tags = list();
      return tags.length === 0 ? noneOf([]) : allOf(tags.map((tag) => anyOf([field.operand(tag)])));
    }
    case 'search':
      return textTerm([field], operand);
    default:
      if (!Array.isArray(operand))
        fail('INVALID_VALUE', `between on ${field.label} takes [a, b], not ${show(operand)}.`);
      return rangeTerm(field, operand, emitted);
  }
}
