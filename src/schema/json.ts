import { checkLimit } from './limits.js';
import { type Cell, isPlainObject } from './values.js';

/** A deeply frozen copy of a JSON value, or `undefined` if some part of it is not JSON. */
export function frozenJson(value: unknown, depth = 0): Cell | undefined {
  checkLimit('jsonDepth', depth, 'levels in a JSON value');
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (Array.isArray(value)) {
    const items = Array.from(value, (item) => frozenJson(item, depth + 1));
    return items.includes(undefined) ? undefined : Object.freeze(items);
  }
  if (!isPlainObject(value)) return undefined;
  const entries = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([name, item]) => [name, frozenJson(item, depth + 1)] as const);
  return entries.some(([, item]) => item === undefined)
    ? undefined
    : Object.freeze(Object.fromEntries(entries));
}
