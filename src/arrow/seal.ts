import crc32 from 'crc-32';
import { corrupt, TRAILER_SIZE, viewOf } from './bytes.js';

// The seal is a mark and a CRC-32 in the last bytes of the footer, where FlatBuffers allows padding. So it is
// checked before anything is parsed, and a tool that rewrites the file does not carry a stale one over.
const MARK = [0xf5, 0x9c, 0xfa, 0x8d, 0xc1, 0xb7, 0xfd, 0x96];
const SEAL_SIZE = MARK.length + 4;

/** Of every byte but the checksum's own. */
function checksumOf(file: Uint8Array): number {
  return crc32.buf(file.subarray(-TRAILER_SIZE), crc32.buf(file.subarray(0, -TRAILER_SIZE - 4)));
}

export function sealed(file: Uint8Array): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(file.length + SEAL_SIZE);
  const view = viewOf(bytes);
  const trailer = bytes.length - TRAILER_SIZE;
  bytes.set(file);
  bytes.set(MARK, trailer - SEAL_SIZE);
  bytes.set(file.subarray(-TRAILER_SIZE), trailer);
  view.setInt32(trailer, view.getInt32(trailer, true) + SEAL_SIZE, true);
  view.setInt32(trailer - 4, checksumOf(bytes), true);
  return bytes;
}

/** Whether the bytes are as `toArrow` wrote them. It refuses those that have a seal and do not match it. */
export function checkSeal(bytes: Uint8Array): boolean {
  const trailer = bytes.length - TRAILER_SIZE;
  // Half a mark counts, so that damage to the mark cannot switch the check off.
  const matching = MARK.filter((byte, i) => bytes[trailer - SEAL_SIZE + i] === byte);
  if (matching.length < MARK.length / 2) return false;
  return (
    viewOf(bytes).getInt32(trailer - 4, true) === checksumOf(bytes) || corrupt('its checksum does not match')
  );
}
