import { fail, show } from '../schema/errors.js';
import { exactJson } from '../schema/exact-json.js';
import type { Field } from '../schema/field.js';
import { frozenJson } from '../schema/json.js';
import type { Scalar } from '../schema/values.js';
import type { Slots } from '../sets/bits.js';
import { gather } from '../sets/kernels.js';
import { CodedColumn, NumberColumn, type StoredColumn, TagsColumn } from '../storage/columns.js';
import { mapSlots } from '../storage/projection.js';
import { isCustom } from './description.js';
import {
  type AnyBatch,
  booleanBatch,
  dictionaryBatch,
  instantBatch,
  listBatch,
  numberBatch,
  stringBatch,
} from './write-batches.js';

export interface WrittenColumn {
  readonly batch: AnyBatch;
  /** The values are JSON text, since no Arrow type holds them all exactly. */
  readonly json?: true;
}

const LONE_SURROGATE = /\p{Surrogate}/u;

export function fitsUtf8(value: unknown): value is string {
  return typeof value === 'string' && !LONE_SURROGATE.test(value);
}

/** Renumbers `codes` in place and returns the values in use, so that no deleted value reaches the file. */
function renumber(codes: Int32Array, values: readonly (Scalar | null)[]): Scalar[] {
  const used: Scalar[] = [];
  const newCodes = new Int32Array(values.length);
  for (let i = 0; i < codes.length; i++) {
    if (codes[i] !== 0) codes[i] = newCodes[codes[i]] ||= used.push(values[codes[i]]!);
  }
  return used;
}

function writeCoded(field: Field, codes: Int32Array, values: readonly (Scalar | null)[]): WrittenColumn {
  const used = renumber(codes, values);
  const areAll = (type: string): boolean => used.length > 0 && used.every((value) => typeof value === type);
  const isBoolean = field.family === 'boolean' || areAll('boolean');
  if (isBoolean || areAll('number')) {
    const byCode = Float64Array.from([NaN, ...used], Number);
    const numbers = new Float64Array(codes.length);
    for (let i = 0; i < codes.length; i++) numbers[i] = byCode[codes[i]];
    return { batch: isBoolean ? booleanBatch(numbers) : numberBatch(numbers, false) };
  }
  const json = used.every(fitsUtf8) ? undefined : true;
  const strings = json ? used.map(exactJson) : (used as string[]);
  const repeats = field.family === 'category' || used.length * 2 <= codes.length;
  if (repeats) return { json, batch: dictionaryBatch(codes, strings) };
  return { json, batch: stringBatch(mapSlots(codes, (code) => (code === 0 ? null : strings[code - 1]))) };
}

function writeTags(field: Field, { lists }: TagsColumn, slots: Slots): WrittenColumn {
  const { starts, codes, dictionary } = lists;
  const offsets = new Int32Array(slots.length + 1);
  const tags = new Int32Array(starts[lists.length]);
  const missing: number[] = [];
  let end = 0;
  for (let i = 0; i < slots.length; i++) {
    for (let at = starts[slots[i]]; at < starts[slots[i] + 1]; at++) {
      if (codes[at] === 0) missing.push(i);
      else tags[end++] = codes[at];
    }
    offsets[i + 1] = end;
  }
  const { batch, json } = writeCoded(field, tags.subarray(0, end), dictionary.values);
  return { json, batch: listBatch(offsets, missing, batch) };
}

/** The cells at `slots`, in the plainest Arrow type that holds them exactly. */
export function writeColumn(field: Field, column: StoredColumn, slots: Slots): WrittenColumn {
  if (column instanceof NumberColumn) {
    const { vector } = column;
    const numbers = vector.gather(slots, new Float64Array(slots.length));
    const isDate = field.column.kind === 'date' && !isCustom(field.column);
    return {
      batch: isDate ? instantBatch(numbers) : numberBatch(numbers, vector.isWhole && vector.unit === 1),
    };
  }
  if (column instanceof CodedColumn) {
    const codes = new Int32Array(slots.length);
    gather(column.vector.data, slots, codes);
    return writeCoded(field, codes, column.dictionary.values);
  }
  if (column instanceof TagsColumn) return writeTags(field, column, slots);
  const texts = mapSlots(slots, (slot) => {
    const cell = column.cell(slot);
    if (field.column.kind === 'any' && frozenJson(cell) === undefined) {
      fail(
        'NOT_SERIALIZABLE',
        `Column ${show(field.name)} mixes types, and JSON cannot hold its ${show(cell)}. ` +
          'Give the column one type, or leave it out with select.',
      );
    }
    return cell === null ? null : exactJson(cell);
  });
  return { json: true, batch: stringBatch(texts) };
}
