import { column } from './column.js';
import { toInstant } from './dates.js';
import type { Field } from './field.js';
import { type Cell, isNullish } from './values.js';

/* Raw values to cells. `first` and `index` are a row's place in its batch, for messages. */

export function encodeRaw(field: Field, raw: unknown, index: number | undefined): Cell {
  if (field.isOwnCell(raw)) return raw;
  const { parse } = field.column.options;
  return field.encode(parse && !isNullish(raw) ? field.attempt(parse, raw, index) : raw, index);
}

const dateCodec = column.date().codec;

/** Fills `numbers` for a number or date column, with `NaN` for missing. */
export function encodeNumbers(
  field: Field,
  values: unknown[],
  first: number,
  numbers: Float64Array,
): Float64Array {
  const { options, codec } = field.column;
  const isPlain = field.plainType === 'number';
  // Dates are too common to go the long way round. Their codec never throws.
  const isDate = !options.parse && codec === dateCodec;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (isPlain && typeof value === 'number' && !Number.isNaN(value)) numbers[i] = value;
    else
      numbers[i] =
        (isDate ? toInstant(value) : null) ?? (encodeRaw(field, value, first + i) as number | null) ?? NaN;
  }
  return numbers;
}

/** Encodes the values in place. */
export function encodeAll(field: Field, values: unknown[], first: number): Cell[] {
  const isPlain = field.plainType === 'string';
  for (let i = 0; i < values.length; i++) {
    // A `typeof` beside a literal is compiled to a test, where `isOwnCell` makes and compares a string.
    if (!isPlain || typeof values[i] !== 'string') values[i] = encodeRaw(field, values[i], first + i);
  }
  return values as Cell[];
}
