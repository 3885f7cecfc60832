import { readFileSync } from 'node:fs';
import { tableFromArrays, tableToIPC } from 'apache-arrow';
import fc from 'fast-check';
import { SluiceError } from 'rx-sluice';
import { fromArrow } from 'rx-sluice/arrow';
import { expect, test } from 'vitest';

const fixture = (name) => new Uint8Array(readFileSync(new URL(`fixtures/${name}.arrow`, import.meta.url)));
const whole = tableFromArrays({ n: Int32Array.of(1, 2, 3), word: ['a', null, 'b'] });
const batches = whole.slice(0, 1).concat(whole.slice(1));
const snapshot = fixture('version-1');
const stream = tableToIPC(batches, 'stream');
const file = tableToIPC(batches, 'file');

/** The number of rows read, or the code of the error. */
function outcome(bytes) {
  try {
    return fromArrow(bytes).toArray().length;
  } catch (error) {
    if (error instanceof SluiceError) return error.code;
    throw error;
  }
}

const outcomes = (bytes, damage) => [...new Set(Array.from(bytes, (_, at) => outcome(damage(at))))];

test.each(Object.entries({ snapshot, stream, file }))('a %s cut at any byte is refused', (_, bytes) => {
  expect(outcomes(bytes, (at) => bytes.subarray(0, at))).toEqual(['CORRUPT_SNAPSHOT']);
});

test('a snapshot with a bit flipped in any byte is refused', () => {
  expect(outcomes(snapshot, (at) => snapshot.with(at, snapshot[at] ^ (1 << (at % 8))))).toEqual([
    'CORRUPT_SNAPSHOT',
  ]);
});

test('bytes after the end are refused', () => {
  expect([snapshot, stream].map((bytes) => outcome(Buffer.concat([bytes, stream])))).toEqual([
    'CORRUPT_SNAPSHOT',
    'CORRUPT_SNAPSHOT',
  ]);
});

test('what is not Arrow is refused', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => outcome(bytes) === 'CORRUPT_SNAPSHOT'),
    { seed: 1, numRuns: 500 },
  );
  expect(outcome(new Uint8Array(64))).toBe('CORRUPT_SNAPSHOT');
  expect([null, 'ARROW1', [1]].map(outcome)).toEqual(['INVALID_VALUE', 'INVALID_VALUE', 'INVALID_VALUE']);
});

// These have no checksum, so a changed value cannot be noticed. A changed length must not be believed.
test.each([
  ['stream', stream, 3],
  ['file', file, 3],
  ['file of every type', fixture('pyarrow-types'), 3],
  ['compressed file', fixture('polars'), 3],
])("another writer's %s with overwritten bytes gives all its rows or an error", (_, bytes, rows) => {
  const overwrite = fc.tuple(
    fc.noBias(fc.nat(bytes.length - 1)),
    fc.constantFrom(0, 1, 0x10, 0x7f, 0x80, 0xff),
  );
  fc.assert(
    fc.property(fc.array(overwrite, { minLength: 1, maxLength: 3 }), (changes) => {
      const result = outcome(changes.reduce((damaged, [at, byte]) => damaged.with(at, byte), bytes));
      if (typeof result === 'number') expect(result).toBe(rows);
    }),
    { seed: 1, numRuns: 800 },
  );
});
