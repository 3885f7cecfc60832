import { fail } from '../schema/errors.js';

/** The footer's size and "ARROW1". */
export const TRAILER_SIZE = 10;

export function corrupt(problem: string, options?: ErrorOptions): never {
  return fail('CORRUPT_SNAPSHOT', `Cannot read the Arrow data: ${problem}. Use an intact copy.`, options);
}

export function damagedBuffer(): never {
  return corrupt('a compressed buffer is damaged');
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Arrow's typed arrays are views of the bytes, so these must start at a multiple of 8. */
export function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 8 === 0 ? bytes : bytes.slice();
}
