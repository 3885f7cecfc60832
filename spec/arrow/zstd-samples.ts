import { createHash } from 'node:crypto';

const noise = (length: number) => createHash('shake128', { outputLength: length }).update('').digest();
const lines = (count: number, line: (random: number, i: number) => string) =>
  Buffer.from(Array.from(noise(count), line).join('\n'));
const prose = (count: number) =>
  lines(count, (random, i) => `${'la'.repeat(random % 9)} ${random * (i % 5)}`);

/** Contents and settings that lead the encoder to its different kinds of block, literals and table. */
export const SAMPLES = [
  { bytes: noise(200), flags: ['--stream-size=200'] },
  { bytes: Buffer.alloc(300_000, 7), flags: ['--no-check', '--stream-size=300000'] },
  { bytes: noise(3000).map((byte) => Math.clz32(byte) - 24), flags: ['-1'] },
  { bytes: prose(40), flags: ['-3'] },
  { bytes: prose(500), flags: ['--fast=3'] },
  { bytes: prose(3000), flags: ['-19', '--zstd=wlog=12'] },
  { bytes: lines(1500, (random) => `${random % 7}`.padEnd(200, '.')), flags: ['-9'] },
];
