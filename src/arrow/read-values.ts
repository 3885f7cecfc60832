import { type DataType, Type } from '@uwdata/flechette';
import { partitionPoint } from '../sets/arrays.js';
import type { Chunk } from './check-buffers.js';
import { corrupt } from './bytes.js';

export type Reader<T = unknown> = (index: number) => T;

/** Past this many bytes, a buffer may be too long for one string. */
const MOST_DECODED_AT_ONCE = 2 ** 28;
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function isInstant(type: DataType): boolean {
  return type.typeId === Type.Date || type.typeId === Type.Timestamp;
}

/** Reads 64-bit integers by halves, which spares a bigint for each. Past 2^53 the result is rounded. */
export function int64Reader({ values }: Chunk): Reader<number> {
  const halves = new Int32Array(values.buffer, values.byteOffset, values.length * 2);
  return values instanceof BigUint64Array
    ? (i) => (halves[2 * i + 1] >>> 0) * 2 ** 32 + (halves[2 * i] >>> 0)
    : (i) => halves[2 * i + 1] * 2 ** 32 + (halves[2 * i] >>> 0);
}

/** Epoch milliseconds, rounded down from a finer unit. */
export function instantReader(chunk: Chunk): Reader<number> {
  const { type, values } = chunk;
  if (type.typeId !== Type.Timestamp) return (i) => chunk.at(i) as number;
  const read = int64Reader(chunk);
  if (type.unit <= 1) return type.unit === 0 ? (i) => read(i) * 1000 : read;
  const perMillisecond = 1000n ** BigInt(type.unit - 1);
  return (i) => {
    const ticks = values[i] as bigint;
    return Number(ticks / perMillisecond) - (ticks < 0n && ticks % perMillisecond !== 0n ? 1 : 0);
  };
}

/** A decimal as a number if that prints with the same digits, and otherwise as text. */
function decimalOf(units: bigint, scale: number): number | string {
  const significant = String(units).replace(/0+$/, '');
  const number = Number(`${units}e${-scale}`);
  const [printed] = number.toExponential().replace('.', '').split('e');
  const isExact = units === 0n || (printed === significant && Math.abs(number) <= Number.MAX_SAFE_INTEGER);
  if (isExact) return number;
  if (scale <= 0) return String(units * 10n ** BigInt(-scale));
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function stringReader(chunk: Chunk): Reader<string> {
  const { offsets } = chunk;
  const bytes = (chunk.values as Uint8Array).subarray(0, Number(offsets![chunk.length] ?? 0));
  // One call decodes the lot, and if that is all ASCII then offsets in bytes are offsets in the text.
  const text = bytes.length <= MOST_DECODED_AT_ONCE ? utf8.decode(bytes) : '';
  return text.length === bytes.length
    ? (i) => text.slice(Number(offsets![i]), Number(offsets![i + 1]))
    : (i) => utf8.decode(bytes.subarray(Number(offsets![i]), Number(offsets![i + 1])));
}

function listReader({ type, offsets, sizes, children }: Chunk): Reader<unknown[]> {
  const read = nestedReader(children![0]);
  const stride = type.typeId === Type.FixedSizeList ? type.stride : 0;
  return (i) => {
    const from = offsets ? Number(offsets[i]) : i * stride;
    const length = !offsets ? stride : sizes ? Number(sizes[i]) : Number(offsets[i + 1]) - from;
    const items = new Array<unknown>(length);
    for (let item = 0; item < length; item++) items[item] = read(from + item);
    return items;
  };
}

/** Inside a list or a struct, values take the form that JSON has for them. */
function nestedReader(chunk: Chunk): Reader {
  const read = valueReader(chunk);
  return (i) => {
    const value = read(i);
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    return value instanceof Date ? value.toISOString() : Number.isNaN(value) ? null : value;
  };
}

const dictionaries = new WeakMap<object, unknown[]>();

/** The values of a dictionary-coded chunk's dictionary. */
export function entriesOf({ dictionary }: Chunk): unknown[] {
  if (!dictionaries.has(dictionary!)) dictionaries.set(dictionary!, valuesOf(dictionary!.data));
  return dictionaries.get(dictionary!)!;
}

export function within(index: number | bigint, length: number): number {
  return index >= 0 && index < length ? Number(index) : corrupt('a column points outside its values');
}

function presentReader(chunk: Chunk): Reader {
  const { type, values, offsets, children = [] } = chunk;
  switch (type.typeId) {
    case Type.Date:
    case Type.Timestamp: {
      const read = instantReader(chunk);
      return (i) => {
        const date = new Date(read(i));
        return Number.isNaN(date.getTime()) ? String(values[i]) : date;
      };
    }
    case Type.Decimal:
      if (Math.abs(type.scale) > 76) corrupt('a decimal type is damaged');
      return (i) => decimalOf(BigInt(chunk.at(i) as bigint | number), type.scale);
    case Type.Utf8:
    case Type.LargeUtf8:
      return stringReader(chunk);
    case Type.Binary:
    case Type.LargeBinary:
    case Type.FixedSizeBinary:
    case Type.BinaryView:
      return (i) =>
        Array.from(chunk.at(i) as Uint8Array, (byte) => byte.toString(16).padStart(2, '0')).join('');
    case Type.Interval:
      return (i) => (type.unit === 0 ? chunk.at(i) : Array.from(chunk.at(i) as Int32Array));
    case Type.Dictionary: {
      const entries = entriesOf(chunk);
      return (i) => entries[within(values[i], entries.length)];
    }
    case Type.List:
    case Type.LargeList:
    case Type.ListView:
    case Type.LargeListView:
    case Type.FixedSizeList:
      return listReader(chunk);
    case Type.Map: {
      const read = listReader(chunk);
      return (i) => Object.fromEntries(read(i).map((entry) => Object.values(entry as object)));
    }
    case Type.Struct: {
      const readers = children.map(nestedReader);
      return (i) => Object.fromEntries(readers.map((read, child) => [type.children[child].name, read(i)]));
    }
    case Type.Union: {
      const readers = children.map(nestedReader);
      const { typeIds } = chunk as Chunk & { typeIds: Int8Array };
      return (i) => {
        const child = type.typeMap[typeIds[i]];
        return readers[child](within(offsets ? offsets[i] : i, children[child].length));
      };
    }
    case Type.RunEndEncoded: {
      const [ends, runs] = children;
      const read = valueReader(runs);
      return (i) => read(partitionPoint(0, ends.length, (run) => ends.values[run] <= i));
    }
    default:
      return (i) => chunk.at(i);
  }
}

/** Reads any Arrow type as plain values, and null as `null`. */
function valueReader(chunk: Chunk): Reader {
  const read = presentReader(chunk);
  return chunk.nullCount > 0 && chunk.validity ? (i) => (chunk.isValid(i) ? read(i) : null) : read;
}

export function lengthOf(chunks: readonly Chunk[]): number {
  return chunks.reduce((length, chunk) => length + chunk.length, 0);
}

export function valuesOf(chunks: readonly Chunk[]): unknown[] {
  const values = new Array<unknown>(lengthOf(chunks));
  let row = 0;
  for (const chunk of chunks) {
    const read = valueReader(chunk);
    for (let i = 0; i < chunk.length; i++) values[row++] = read(i);
  }
  return values;
}
