import { type Batch, type DataType, Type } from '@uwdata/flechette';
import { corrupt } from './bytes.js';

type Numbers = ArrayLike<number | bigint>;

/** The parts of a Flechette batch, whatever its type. */
export interface Chunk extends Pick<Batch<unknown>, 'length' | 'nullCount' | 'at' | 'isValid'> {
  readonly type: DataType;
  readonly validity?: Uint8Array;
  readonly values: Numbers & ArrayBufferView;
  readonly offsets?: Numbers | null;
  readonly sizes?: Numbers;
  readonly children?: readonly Chunk[];
  readonly dictionary?: { readonly length: number; readonly data: readonly Chunk[] };
}

function bytesPerValue(type: DataType): number {
  switch (type.typeId) {
    case Type.Bool:
      return 1 / 8;
    case Type.Decimal:
      return type.bitWidth / 8;
    case Type.Dictionary:
      return bytesPerValue(type.indices);
    case Type.FixedSizeBinary:
      return type.stride;
    case Type.Interval:
      return 4 << type.unit;
    case Type.Utf8View:
    case Type.BinaryView:
      return 16;
    default:
      return 'values' in type ? type.values.BYTES_PER_ELEMENT : 0;
  }
}

function hasValidOffsets({ length, offsets, sizes, values, children }: Chunk): boolean {
  const end = children ? children[0].length : values.length;
  for (let i = 0; i < length; i++) {
    const from = Number(offsets![i]);
    const to = sizes ? from + Number(sizes[i]) : Number(offsets![i + 1]);
    if (!(from >= 0 && from <= to && to <= end)) return false;
  }
  return true;
}

function hasValidShape(chunk: Chunk): boolean {
  const { type, length, nullCount, validity, values, children } = chunk;
  if (!(nullCount >= 0 && nullCount <= length)) return false;
  if (nullCount > 0 && validity && validity.length * 8 < length) return false;
  if (values && values.byteLength < length * bytesPerValue(type)) return false;
  switch (type.typeId) {
    case Type.Struct:
      return children!.every((child) => child.length >= length);
    case Type.FixedSizeList:
      return type.stride >= 0 && children![0].length >= length * type.stride;
    case Type.RunEndEncoded: {
      const [ends, runs] = children!;
      return length === 0 || (Number(ends.at(ends.length - 1)) >= length && runs.length >= ends.length);
    }
    case Type.Union:
      return true;
    default:
      return !chunk.offsets || hasValidOffsets(chunk);
  }
}

/** Refuses a batch whose buffers do not hold the values that it claims. */
export function checkBuffers(chunk: Chunk, checked: Set<Chunk>): void {
  if (checked.has(chunk)) return;
  checked.add(chunk);
  if (!hasValidShape(chunk)) corrupt('a column is damaged');
  for (const part of chunk.children ?? chunk.dictionary?.data ?? []) checkBuffers(part, checked);
}
