import { fail, show } from './errors.js';

export type Scalar = string | number | boolean;

/** A value as it is stored and compared: a date is its epoch milliseconds, and missing is `null`. */
export type Cell = Scalar | object | null;

export function isNullish(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

export function isMissing(value: unknown): boolean {
  return isNullish(value) || Number.isNaN(value instanceof Date ? value.getTime() : value);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!isObject(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  // The last test admits objects of another realm, such as an iframe.
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Refuses anything but an object whose properties are all among `known`. */
export function checkOptions(
  options: unknown,
  known: readonly string[],
  what: string,
): Record<string, unknown> {
  if (!isPlainObject(options)) fail('INVALID_VALUE', `${what} must be an object, not ${show(options)}.`);
  for (const name in options) {
    if (!known.includes(name)) {
      fail('UNKNOWN_OPERATOR', `${what} has no ${show(name)}. Use one of: ${known.join(', ')}.`);
    }
  }
  return options;
}

/** Booleans sort before numbers, and numbers before strings, as their type names do. */
export function compareScalars(a: Scalar, b: Scalar): number {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  return a === b ? 0 : a < b ? -1 : 1;
}

/** The cell that each object of a custom column was made from, as its class may hide what it holds. */
export const decodedFrom: WeakMap<object, Scalar> = new WeakMap();

/** Deep equality of arrays, dates, plain objects and the values of custom columns; identity for anything else. */
export function equal(a: unknown, b: unknown, depth = 0): boolean {
  if (Object.is(a, b)) return true;
  // The depth bound ends the walk through a caller's cyclic object.
  if (typeof a !== 'object' || typeof b !== 'object' || depth > 300) return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (!equal(a[i], b[i], depth + 1)) return false;
    return true;
  }
  if (a instanceof Date) return b instanceof Date && Object.is(a.getTime(), b.getTime());
  if (!isPlainObject(a) || !isPlainObject(b)) {
    return (
      decodedFrom.has(a!) && decodedFrom.get(a!) === decodedFrom.get(b!) && a!.constructor === b!.constructor
    );
  }
  let properties = 0;
  for (const name in a) {
    if (!equal(a[name], b[name], depth + 1) || !Object.hasOwn(b, name)) return false;
    properties++;
  }
  return properties === Object.keys(b).length;
}
