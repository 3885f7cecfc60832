import { type Codec, CompressionType, getCompressionCodec, setCompressionCodec } from '@uwdata/flechette';
import { aligned, damagedBuffer } from './bytes.js';
import { decodeLz4Frame } from './lz4.js';
import { decodeZstdFrames } from './zstd/frames.js';

const CODECS = [
  [CompressionType.LZ4_FRAME, decodeLz4Frame],
  [CompressionType.ZSTD, decodeZstdFrames],
] as const;

/** Runs `read` with decoders for what pandas and R write by default. Flechette's registry is global, so it is put back. */
export function withCodecs<T>(read: () => T): T {
  const before = CODECS.map(([type]) => getCompressionCodec(type));
  for (const [type, decodeFrame] of CODECS) {
    const decode = (bytes: Uint8Array, length: number): Uint8Array => {
      const decoded = decodeFrame(bytes, length);
      if (decoded.length !== length) damagedBuffer();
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
