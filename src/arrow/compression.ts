import { type Codec, CompressionType, getCompressionCodec, setCompressionCodec } from '@uwdata/flechette';
import { decompress } from 'fzstd';
import { decodeLz4Frame } from './lz4.js';
import { aligned, corrupt } from './bytes.js';

/** A block of 128 KiB takes 4 bytes at the least. */
const MOST_ZSTD_GROWTH = 2 ** 15;

/** Given no buffer, fzstd allocates whatever the frame asks for. */
function decodeZstdFrame(frame: Uint8Array, length: number): Uint8Array {
  return decompress(frame, new Uint8Array(Math.min(length, frame.length * MOST_ZSTD_GROWTH)));
}

const CODECS = [
  [CompressionType.LZ4_FRAME, decodeLz4Frame],
  [CompressionType.ZSTD, decodeZstdFrame],
] as const;

/** Runs `read` with decoders for what pandas and R write by default. Flechette's registry is global, so it is put back. */
export function withCodecs<T>(read: () => T): T {
  const before = CODECS.map(([type]) => getCompressionCodec(type));
  for (const [type, decodeFrame] of CODECS) {
    const decode = (bytes: Uint8Array, length: number): Uint8Array => {
      const decoded = decodeFrame(bytes, length);
      if (decoded.length !== length) corrupt('a compressed buffer is damaged');
      return aligned(decoded);
    };
    setCompressionCodec(type, { decode } as Codec);
  }
  try {
    return read();
  } finally {
    CODECS.forEach(([type], i) => setCompressionCodec(type, before[i]!));
  }
}
