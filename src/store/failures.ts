import { fail, messageOf, show, SluiceError } from '../schema/errors.js';
import { isPlainObject } from '../schema/values.js';

export function asSluiceError(error: unknown): SluiceError {
  if (error instanceof SluiceError) return error;
  const detail = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
  return new SluiceError(
    'BACKEND_FAILED',
    `The store's back end failed: ${messageOf(error)}${detail}. A write in progress was made whole or not at all; try again.`,
    { cause: error },
  );
}

export function rethrow(error: unknown): never {
  throw asSluiceError(error);
}

/** Handles the failed import of an optional peer. */
export function missingPeer(name: string, purpose: string): (cause: unknown) => never {
  return (cause) =>
    fail(
      'UNSUPPORTED',
      `${purpose} needs the package "${name}", which did not load. Run: npm install ${name}`,
      {
        cause,
      },
    );
}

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

export function checkNumber(value: unknown, name: string, least: number, most: number = Infinity): void {
  if (typeof value === 'number' && value >= least && value <= most) return;
  fail('INVALID_VALUE', `${name} must be a number from ${least} to ${most}, not ${show(value)}.`);
}
