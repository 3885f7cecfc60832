import type { Id } from './types.js';

export function isId(value: unknown): value is Id {
  return typeof value === 'string' || Number.isFinite(value);
}

/** As JSON, an id keeps its type and holds no tab, line break or lone surrogate. */
export function keyOf(collection: string, id: Id): string {
  return `${collection}:${JSON.stringify(id)}`;
}

export function collectionOf(key: string): string {
  return key.slice(0, key.indexOf(':'));
}

export function idOf(key: string): Id {
  return JSON.parse(key.slice(key.indexOf(':') + 1)) as Id;
}
