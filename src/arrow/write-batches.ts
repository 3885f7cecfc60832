import {
  type Batch,
  batchType,
  bool,
  Column,
  type DataType,
  dictionary,
  float64,
  int32,
  list,
  timestamp,
  TimeUnit,
  utf8,
} from '@uwdata/flechette';
import { fail } from '../schema/errors.js';

export type AnyBatch = Batch<unknown>;

const MOST_TEXT_BYTES = 2 ** 31 - 1;
const encoder = new TextEncoder();

/** A batch of `length` values, of which those at the positions `missing` are null. */
function batchOf(type: DataType, length: number, missing: readonly number[], buffers: object): AnyBatch {
  const validity = new Uint8Array(missing.length > 0 ? (length + 7) >> 3 : 0).fill(255);
  for (const i of missing) validity[i >> 3] &= ~(1 << (i & 7));
  const Made = batchType(type) as unknown as new (parts: object) => AnyBatch;
  return new Made({ type, length, nullCount: missing.length, validity, ...buffers });
}

function positionsOfNaN(values: Float64Array): number[] {
  const missing: number[] = [];
  for (let i = 0; i < values.length; i++) if (Number.isNaN(values[i])) missing.push(i);
  return missing;
}

/** `NaN` is missing. */
export function numberBatch(values: Float64Array, fitsInt32: boolean): AnyBatch {
  const missing = positionsOfNaN(values);
  return fitsInt32
    ? batchOf(int32(), values.length, missing, { values: new Int32Array(values) })
    : batchOf(float64(), values.length, missing, { values });
}

export function instantBatch(instants: Float64Array): AnyBatch {
  // Writing the two halves spares a bigint for each row.
  const halves = new Int32Array(instants.length * 2);
  for (let i = 0; i < instants.length; i++) {
    halves[2 * i] = instants[i];
    halves[2 * i + 1] = Math.floor(instants[i] / 2 ** 32);
  }
  const values = new BigInt64Array(halves.buffer);
  return batchOf(timestamp(TimeUnit.MILLISECOND, 'UTC'), values.length, positionsOfNaN(instants), { values });
}

/** Takes 1, 0, and `NaN` for missing. */
export function booleanBatch(flags: Float64Array): AnyBatch {
  const values = new Uint8Array((flags.length + 7) >> 3);
  for (let i = 0; i < flags.length; i++) values[i >> 3] |= flags[i] << (i & 7);
  return batchOf(bool(), flags.length, positionsOfNaN(flags), { values });
}

/** The strings must have no lone surrogate. */
export function stringBatch(strings: readonly (string | null)[]): AnyBatch {
  const offsets = new Int32Array(strings.length + 1);
  const missing: number[] = [];
  let values = new Uint8Array(0);
  let end = 0;
  for (let i = 0; i < strings.length; i++) {
    const text = strings[i] ?? (missing.push(i), '');
    if (end + text.length * 3 > values.length) {
      const roomier = new Uint8Array((end + text.length * 3) * 1.5 + 1024);
      roomier.set(values);
      values = roomier;
    }
    // A call to the encoder costs more than copying a short ASCII string.
    let copied = 0;
    while (copied < text.length && text.charCodeAt(copied) < 0x80) values[end++] = text.charCodeAt(copied++);
    if (copied < text.length) end += encoder.encodeInto(text.slice(copied), values.subarray(end)).written;
    if (end > MOST_TEXT_BYTES) {
      fail(
        'LIMIT_EXCEEDED',
        'A column has more than 2 GiB of text. Save the table in parts, with offset and limit.',
      );
    }
    offsets[i + 1] = end;
  }
  return batchOf(utf8(), strings.length, missing, { offsets, values: values.subarray(0, end) });
}

/** Code 0 is missing, and code `n` is `strings[n - 1]`. */
export function dictionaryBatch(codes: Int32Array, strings: readonly string[]): AnyBatch {
  const values = new Int32Array(codes.length);
  const missing: number[] = [];
  for (let i = 0; i < codes.length; i++) {
    if (codes[i] === 0) missing.push(i);
    else values[i] = codes[i] - 1;
  }
  const entries = stringBatch(strings);
  const batch = batchOf(dictionary(entries.type, int32()), codes.length, missing, { values });
  return Object.assign(batch, { dictionary: new Column([entries]) });
}

export function listBatch(offsets: Int32Array, missing: readonly number[], items: AnyBatch): AnyBatch {
  const type = list({ name: 'item', type: items.type, nullable: true, metadata: new Map() });
  return batchOf(type, offsets.length - 1, missing, { offsets, children: [items] });
}
