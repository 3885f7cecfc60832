import { damagedBuffer, viewOf } from './bytes.js';

// lz4js trusts the lengths in a block, so that a damaged file keeps it busy for seconds. This checks each one.

const MAGIC = 0x184d2204;
const [HAS_CONTENT_SIZE, HAS_BLOCK_CHECKSUMS] = [8, 16];
const IS_STORED = 2 ** 31;
const SHORTEST_MATCH = 4;
const MOST_GROWTH = 255;

/** Writes a block to `out` from `end` on, and returns where it stopped. */
function decodeBlock(block: Uint8Array, out: Uint8Array, end: number): number {
  let at = 0;
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15; more; more = block[at++] === 255) length += block[at];
    return length;
  };
  while (at < block.length) {
    const token = block[at++];
    const literals = lengthFrom(token >> 4);
    if (!(at + literals <= block.length && end + literals <= out.length)) damagedBuffer();
    for (let i = 0; i < literals; i++) out[end++] = block[at++];
    if (at === block.length) break;
    const distance = block[at++] | (block[at++] << 8);
    const until = end + lengthFrom(token & 15) + SHORTEST_MATCH;
    if (!(distance > 0 && distance <= end && until <= out.length)) damagedBuffer();
    for (; end < until; end++) out[end] = out[end - distance];
  }
  return end;
}

/** The content of an LZ4 frame, which is at most `length` bytes. */
export function decodeLz4Frame(frame: Uint8Array, length: number): Uint8Array {
  const view = viewOf(frame);
  if (view.getUint32(0, true) !== MAGIC || length > frame.length * MOST_GROWTH) damagedBuffer();
  const flags = frame[4];
  const out = new Uint8Array(length);
  let at = flags & HAS_CONTENT_SIZE ? 15 : 7;
  let end = 0;
  for (let size; (size = view.getUint32(at, true)) !== 0;) {
    const block = frame.subarray(at + 4, at + 4 + (size % IS_STORED));
    if (size >= IS_STORED) out.set(block, end);
    end = size >= IS_STORED ? end + block.length : decodeBlock(block, out, end);
    at += block.length + (flags & HAS_BLOCK_CHECKSUMS ? 8 : 4);
  }
  return out.subarray(0, end);
}
