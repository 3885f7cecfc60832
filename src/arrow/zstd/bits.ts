import { damagedBuffer } from '../bytes.js';

export function highestBit(value: number): number {
  return 31 - Math.clz32(value);
}

/** Up to 25 bits from a position in bits. Those past the end are zero. */
export function bitsAt(bytes: Uint8Array, position: number, count: number): number {
  const at = position >> 3;
  const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  return (word >>> (position & 7)) & ((1 << count) - 1);
}

export function take(bytes: Uint8Array, start: number, length: number): Uint8Array {
  return length >= 0 && start + length <= bytes.length
    ? bytes.subarray(start, start + length)
    : damagedBuffer();
}

/** A stream that is read from its last set bit down. Zeros follow its first byte. */
export class BackwardBits {
  /** Negative once more has been read than there was. */
  left = 0;
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.left = (bytes.length - 1) * 8 + highestBit(bytes.at(-1) || damagedBuffer());
  }

  peek(count: number): number {
    const { bytes, left } = this;
    if (left >= count) return bitsAt(bytes, left - count, count);
    return left > 0 ? bitsAt(bytes, 0, left) << (count - left) : 0;
  }

  read(count: number): number {
    if (count === 0) return 0;
    const value = this.peek(count);
    this.left -= count;
    return value;
  }
}
