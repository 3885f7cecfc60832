import { checkOptions } from '../schema/values.js';
import { refuse } from './watch.js';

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
