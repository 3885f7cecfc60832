import { fail, show } from '../schema/errors.js';
import { checkOptions } from '../schema/values.js';

/** Unlike `instanceof`, this also holds for the nodes of an iframe. */
export function isNode(value: unknown): value is Node {
  return typeof (value as Node | null | undefined)?.nodeType === 'number';
}

export function refuse(caller: string, expected: string, given: unknown): never {
  const { localName, type } = (given ?? {}) as Partial<HTMLInputElement>;
  const tag = localName === 'input' ? `<input type="${type}">` : `<${localName}>`;
  return fail('INVALID_VALUE', `${caller} needs ${expected}, not ${localName ? tag : show(given)}.`);
}

export interface ParseOption<T = unknown> {
  /** Turns a control's text into a value of the column's type, such as `Number`. */
  readonly parse?: (value: string) => T;
}

export function parserOf(
  caller: string,
  options: ParseOption,
  otherOptions: readonly string[] = [],
): (value: string) => unknown {
  checkOptions(options, ['parse', ...otherOptions], `The options argument of ${caller}`);
  const { parse = String } = options;
  if (typeof parse !== 'function') refuse(caller, 'a function as parse', parse);
  // `map` also passes an index, which `parseInt` would take for a radix.
  return (value) => parse(value);
}
