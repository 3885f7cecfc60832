import { fail, messageOf, SluiceError } from '../schema/errors.js';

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
