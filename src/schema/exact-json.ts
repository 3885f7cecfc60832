import { isPlainObject } from './values.js';

const needsCare = (value: unknown): boolean =>
  typeof value === 'object'
    ? value !== null && Object.values(value).some(needsCare)
    : Object.is(value, -0) || value === Infinity || value === -Infinity;

/** JSON text that `JSON.parse` reads back exactly, which `JSON.stringify`'s is not for -0 and the infinities. */
export function exactJson(value: unknown): string {
  if (!needsCare(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(exactJson).join()}]`;
  if (!isPlainObject(value)) return value === 0 ? '-0' : value === Infinity ? '1e999' : '-1e999';
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([name, item]) => `${JSON.stringify(name)}:${exactJson(item)}`).join()}}`;
}
