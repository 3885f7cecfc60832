import { readFileSync } from 'node:fs';
import { CompressionType, setCompressionCodec, tableFromArrays, tableToIPC } from '@uwdata/flechette';
import fc from 'fast-check';
import { fromArrow } from 'rx-sluice/arrow';
import { expect, test } from 'vitest';
import { SAMPLES } from './zstd-samples.js';

const frames = readFileSync(new URL('fixtures/samples.zst', import.meta.url));
const content = Buffer.concat(SAMPLES.map(({ bytes }) => bytes));

/** Reads a file whose one column, of `length` bytes, is stored as the given frames. */
function read(stored: Uint8Array, length: number) {
  const codec = CompressionType.ZSTD;
  setCompressionCodec(codec, { encode: () => stored, decode: (bytes) => bytes });
  return fromArrow(tableToIPC(tableFromArrays({ byte: new Uint8Array(length) }), { codec, format: 'file' })!);
}

function frameOf(...block: number[]) {
  return Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x50, (block.length << 3) | 5, 0, 0, ...block);
}

test("the reference encoder's frames are read", () => {
  const bytes = read(frames, content.length).toArray();
  expect(content.equals(Uint8Array.from(bytes, ({ byte }) => byte as number))).toBe(true);
});

test('a frame of one literal and one match is read', () => {
  expect(read(frameOf(8, 7, 1, 0x54, 1, 0, 28, 1), 32).facet('byte')).toEqual([{ value: 7, count: 32 }]);
});

test.each([
  ['weights that take no bits, and so never end', frameOf(0x12, 0x80, 1, 4, 0xf0, 3, 0, 0x80, 1, 0)],
  ['gigabytes of matches', frameOf(8, 7, 255, 255, 255, 0x54, 0, 0, 52, 1)],
  ['a match from before its start', frameOf(8, 7, 1, 0x54, 1, 3, 28, 8)],
  ['too little content', frameOf(8, 7, 0)],
  ['too much content', frameOf(8, 7, 1, 0x54, 1, 0, 29, 1)],
])('a frame with %s is refused', (_, frame) => {
  expect(() => read(frame, 32)).toThrow(expect.objectContaining({ code: 'CORRUPT_SNAPSHOT' }));
});

test('frames with an overwritten byte give all their rows or an error', () => {
  const damage = fc.noBias(fc.tuple(fc.nat(frames.length - 1), fc.nat(255)));
  const property = fc.property(damage, ([at, byte]) => {
    try {
      return read(frames.with(at, byte), content.length).count() === content.length;
    } catch (error: any) {
      return error.code === 'CORRUPT_SNAPSHOT';
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
