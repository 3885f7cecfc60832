import assert from 'node:assert/strict';

/** Strict deep equality of results, several times as fast as Node's. The model tests spend most of their time here. */
export function same(a: any, b: any): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof Date) return a.getTime() === b.getTime();
  if (Array.isArray(a)) return a.length === b.length && a.every((item, i) => same(item, b[i]));
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => name in b && same(a[name], b[name]));
}

export function assertSame(actual: unknown, expected: unknown, message?: string): void {
  if (!same(actual, expected)) assert.deepEqual(actual, expected, message);
}
