import { type DataType, Precision, Type } from '@uwdata/flechette';
import type { Chunk } from './check-buffers.js';
import {
  entriesOf,
  instantReader,
  int64Reader,
  isInstant,
  lengthOf,
  valuesOf,
  within,
} from './read-values.js';

/** A column's values, and for each row the position of its value if that is not the row's own. */
export interface Values {
  readonly values: readonly unknown[];
  readonly codes?: Int32Array;
}

const INTEGERS: readonly number[] = [Type.Int, Type.Time, Type.Duration];

/** The numbers or epoch milliseconds, with `NaN` for missing; `undefined` unless doubles hold them exactly. */
export function numbersOf(type: DataType, chunks: readonly Chunk[]): Float64Array | undefined {
  const isFloat = type.typeId === Type.Float && type.precision !== Precision.HALF;
  if (!isFloat && !isInstant(type) && !INTEGERS.includes(type.typeId)) return undefined;
  const numbers = new Float64Array(lengthOf(chunks));
  const most = isInstant(type) ? 8.64e15 : Number.MAX_SAFE_INTEGER;
  let start = 0;
  for (const chunk of chunks) {
    const { length, values } = chunk;
    const part = numbers.subarray(start, (start += length));
    const isLong = values instanceof BigInt64Array || values instanceof BigUint64Array;
    const read = isInstant(type) ? instantReader(chunk) : isLong ? int64Reader(chunk) : undefined;
    if (read) for (let i = 0; i < length; i++) part[i] = read(i);
    else part.set(values as ArrayLike<number>);
    if (chunk.nullCount > 0) for (let i = 0; i < length; i++) if (!chunk.isValid(i)) part[i] = NaN;
    if (read) for (let i = 0; i < length; i++) if (Math.abs(part[i]) > most) return undefined;
  }
  return numbers;
}

/** The dictionaries of all chunks laid end to end, after a `null`. */
function codedValuesOf(chunks: readonly Chunk[]): Values {
  const values: unknown[] = [null];
  const codes = new Int32Array(lengthOf(chunks));
  const starts = new Map<unknown[], number>();
  let row = 0;
  for (const chunk of chunks) {
    const entries = entriesOf(chunk);
    if (!starts.has(entries)) {
      starts.set(entries, values.length);
      for (const entry of entries) values.push(entry);
    }
    const start = starts.get(entries)!;
    const isFull = chunk.nullCount === 0;
    for (let i = 0; i < chunk.length; i++, row++) {
      if (isFull || chunk.isValid(i)) codes[row] = start + within(chunk.values[i], entries.length);
    }
  }
  return { values, codes };
}

function flagsOf(chunks: readonly Chunk[]): Values {
  const codes = new Int32Array(lengthOf(chunks));
  let row = 0;
  for (const chunk of chunks) {
    const bits = chunk.values as Uint8Array;
    for (let i = 0; i < chunk.length; i++, row++) {
      if (chunk.nullCount === 0 || chunk.isValid(i)) codes[row] = 1 + ((bits[i >> 3] >> (i & 7)) & 1);
    }
  }
  return { values: [null, false, true], codes };
}

/** With codes, where the type lets each distinct value be converted once. */
export function columnValuesOf({ typeId }: DataType, chunks: readonly Chunk[]): Values {
  if (typeId === Type.Dictionary) return codedValuesOf(chunks);
  return typeId === Type.Bool ? flagsOf(chunks) : { values: valuesOf(chunks) };
}
