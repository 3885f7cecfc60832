import { damagedBuffer, viewOf } from '../bytes.js';
import { bitsAt, take } from './bits.js';
import { LiteralReader } from './literals.js';
import { SequenceReader } from './sequences.js';

// Zstandard, as in RFC 8878. fzstd never returns from some damaged frames and pads short ones with zeros, and the
// builds of the reference decoder start asynchronously. Here each loop is bounded by the input or the output.

const MAGIC = 0xfd2fb528;
const [HAS_CHECKSUM, IS_ONE_SEGMENT] = [4, 32];
const [RAW, REPEATED, COMPRESSED] = [0, 1, 2];
/** A block of 128 KiB takes 4 bytes at the least. */
const MOST_GROWTH = 2 ** 15;

/** Returns how many bytes it has read and written. */
function decodeFrame(frame: Uint8Array, out: Uint8Array): [read: number, written: number] {
  if (viewOf(frame).getUint32(0, true) !== MAGIC) damagedBuffer();
  const flags = frame[4];
  const sizeFields = (flags & IS_ONE_SEGMENT ? [1, 2, 4, 8] : [1, 3, 5, 9])[flags >> 6];
  const [literalReader, sequences] = [new LiteralReader(), new SequenceReader()];
  let at = 5 + sizeFields + [0, 1, 2, 4][flags & 3];
  let end = 0;
  for (let isLast = false; !isLast;) {
    const header = take(frame, at, 3);
    const [kind, size] = [bitsAt(header, 1, 2), bitsAt(header, 3, 21)];
    const block = take(frame, at + 3, kind === REPEATED ? 1 : size);
    if (kind === COMPRESSED) {
      const [literals, rest] = literalReader.read(block);
      end = sequences.run(rest, literals, out, end);
    } else {
      const part = take(out, end, size);
      if (kind === RAW) part.set(block);
      else part.fill(kind === REPEATED ? block[0] : damagedBuffer());
      end += size;
    }
    at += 3 + block.length;
    isLast = bitsAt(header, 0, 1) === 1;
  }
  return [at + (flags & HAS_CHECKSUM ? 4 : 0), end];
}

/** The content of Zstandard frames, up to `length` bytes. Writing past them may also throw a `RangeError`. */
export function decodeZstdFrames(frames: Uint8Array, length: number): Uint8Array {
  if (length > frames.length * MOST_GROWTH) damagedBuffer();
  const out = new Uint8Array(length);
  let end = 0;
  for (let at = 0; at < frames.length && end < length;) {
    const [read, written] = decodeFrame(frames.subarray(at), out.subarray(end));
    at += read;
    end += written;
  }
  return out.subarray(0, end);
}
