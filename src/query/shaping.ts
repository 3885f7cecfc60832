import { type Param, paramOf } from '../reactive/param.js';
import { fail, show } from '../schema/errors.js';
import { type Fields, SORTABLE } from '../schema/fields.js';
import { checkLimit } from '../schema/limits.js';
import { checkOptions, isNullish, isPlainObject } from '../schema/values.js';
import type { OrderClause, SortKey } from './plan.js';

function isDirection(value: unknown): boolean {
  return value === 'asc' || value === 'desc';
}

function isDescending(direction: unknown): boolean {
  if (isNullish(direction) || isDirection(direction)) return direction === 'desc';
  return fail('INVALID_VALUE', `A direction is 'asc' or 'desc', not ${show(direction)}.`);
}

function sortKey(fields: Fields, key: unknown): SortKey {
  const { column, direction } = isPlainObject(key)
    ? checkOptions(key, ['column', 'direction'], 'A sort key')
    : Array.isArray(key)
      ? { column: key[0] as unknown, direction: key[1] as unknown }
      : { column: key, direction: undefined };
  const { name } = fields.get(column).require(SORTABLE, 'orderBy');
  return { column: name, descending: isNullish(direction) ? undefined : isDescending(direction) };
}

/** A column, `[column, direction]`, `{ column, direction }`, or a list of those. */
function sortKeys(fields: Fields, order: unknown): SortKey[] {
  if (isNullish(order)) return [];
  if (!Array.isArray(order) || (order.length === 2 && isDirection(order[1]))) return [sortKey(fields, order)];
  checkLimit('columns', order.length, 'sort keys');
  return Array.from(order, (key) => sortKey(fields, key));
}

export function orderClause(fields: Fields, order: unknown, direction: unknown = 'asc'): OrderClause {
  return {
    keys: paramOf('orderBy()', order, (value) => sortKeys(fields, value)),
    descending: paramOf('the direction of orderBy()', direction, isDescending),
  };
}

export function countParam(name: 'offset' | 'limit', input: unknown): Param<number> {
  return paramOf(`${name}()`, input, (count) => {
    if (isNullish(count)) return name === 'limit' ? Infinity : 0;
    return checkCount(count, name);
  });
}

export function checkCount(count: unknown, name: string): number {
  if (typeof count === 'number' && count >= 0 && Math.floor(count) === count) return count;
  return fail('INVALID_VALUE', `${name} takes a whole number from 0 up, not ${show(count)}.`);
}
