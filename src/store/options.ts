import { fail, show } from '../schema/errors.js';
import { isPlainObject } from '../schema/values.js';

/** Refuses a misspelt option, which would otherwise quietly give the default. */
export function checkOptions(
  options: unknown,
  names: readonly string[],
  owner: string,
  code: 'INVALID_SCHEMA' | 'INVALID_VALUE' = 'INVALID_VALUE',
): void {
  if (!isPlainObject(options)) fail(code, `${owner} takes { ${names.join(', ')} }, not ${show(options)}.`);
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined)
    fail(code, `${owner} has no option ${show(unknown)}. It takes: ${names.join(', ')}.`);
}

/** Checks the options that are given. */
export function checkTypes(options: Record<string, unknown>, type: 'boolean' | 'function'): void {
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && typeof value !== type)
      fail('INVALID_VALUE', `${name} must be a ${type}, not ${show(value)}.`);
  }
}

export function checkNumber(value: unknown, name: string, least: number, most: number = Infinity): void {
  if (typeof value === 'number' && value >= least && value <= most) return;
  fail('INVALID_VALUE', `${name} must be a number from ${least} to ${most}, not ${show(value)}.`);
}
