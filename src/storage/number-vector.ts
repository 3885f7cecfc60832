import { extentOf, type NumberArray } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { gather } from '../sets/kernels.js';

interface Width {
  readonly array: new (length: number) => NumberArray;
  readonly min: number;
  readonly max: number;
  readonly missing: number;
}

// No more than four kinds of array, which is as many as an engine keeps a fast path for at one call site.
const WIDTHS: readonly Width[] = [
  { array: Uint8Array, min: 0, max: 254, missing: 255 },
  { array: Int16Array, min: -32_767, max: 32_767, missing: -32_768 },
  { array: Int32Array, min: -2_147_483_647, max: 2_147_483_647, missing: -2_147_483_648 },
  { array: Float64Array, min: -Infinity, max: Infinity, missing: NaN },
];
const [, , INTEGERS, DOUBLES] = WIDTHS;
const EMPTY = new Uint8Array(0);

/** Whether a whole number of units is the value itself, and within the width. */
function holds(raw: number, unit: number, value: number, min: number, max: number): boolean {
  return raw >= min && raw <= max && raw * unit === value && (raw !== 0 || 1 / value > 0);
}

function fits(value: number, unit: number, { min, max }: Width): boolean {
  return holds((value / unit) | 0, unit, value, min, max);
}

export const STAGE = 1024;
const doubles = new Float64Array(STAGE);
const raws = new Int32Array(STAGE);

/** Writes the values to `raws`, in units, if they all fit. Arrays at fixed addresses make the loops quick. */
function stageRaw(values: Float64Array, unit: number, { min, max }: Width): boolean {
  const { length } = values;
  doubles.set(values);
  if (unit === 1) raws.set(values);
  else for (let i = 0; i < length; i++) raws[i] = doubles[i] / unit;
  for (let i = 0; i < length; i++) if (!holds(raws[i], unit, doubles[i], min, max)) return false;
  return true;
}

/** Doubles, with `NaN` for missing, kept as multiples of a unit in the narrowest array that holds them exactly. */
export class NumberVector {
  /** Its length is a multiple of 32, so a scan may read whole words. */
  data: NumberArray = EMPTY;
  length = 0;
  unit: number;
  width: Width = WIDTHS[0];
  /** Whether `data` may hold the mark for missing. */
  hasMarks = false;
  private readonly units: readonly number[];

  constructor(units: readonly number[] = []) {
    this.units = [...units.filter((unit) => Number.isSafeInteger(unit) && unit > 1), 1];
    this.unit = this.units[0];
  }

  get isWhole(): boolean {
    return this.width !== DOUBLES;
  }

  get(index: number): number {
    const raw = this.data[index];
    return raw === this.width.missing ? NaN : raw * this.unit;
  }

  /** Writes the values at `slots` to `out`, each times `sign`. */
  gather(slots: Slots, out: Float64Array, sign = 1): Float64Array {
    const { missing } = this.width;
    const scale = sign * this.unit;
    gather(this.data, slots, out);
    if (scale !== 1 || this.hasMarks) {
      for (let i = 0; i < slots.length; i++) out[i] = out[i] === missing ? NaN : out[i] * scale;
    }
    return out;
  }

  push(value: number): void {
    this.reserve(this.length + 1);
    this.set(this.length++, value);
  }

  /** Pushes the value at an index again. */
  repeat(index: number): void {
    this.reserve(this.length + 1);
    this.data[this.length++] = this.data[index];
  }

  pushAll(values: Float64Array): void {
    this.reserve(this.length + values.length);
    for (let from = 0; from < values.length; from += STAGE) {
      const part = values.subarray(from, from + STAGE);
      const { width, unit } = this;
      if (width === DOUBLES || stageRaw(part, unit, width)) {
        this.data.set(width === DOUBLES ? part : raws.subarray(0, part.length), this.length);
        this.length += part.length;
      } else for (let i = 0; i < part.length; i++) this.push(part[i]);
    }
  }

  /** Appends whole numbers from 0 up to `most`, to a vector without units. */
  pushCodes(codes: Int32Array, most: number): void {
    this.reserve(this.length + codes.length);
    if (most > this.width.max) this.widenFor(most);
    this.data.set(codes, this.length);
    this.length += codes.length;
  }

  private set(index: number, value: number): void {
    const { width, unit } = this;
    if (width === DOUBLES || fits(value, unit, width)) this.data[index] = value / unit;
    else if (Number.isNaN(value)) {
      this.data[index] = width.missing;
      this.hasMarks = true;
    } else {
      this.widenFor(value);
      this.data[index] = value / this.unit;
    }
  }

  reserve(length: number): void {
    if (length <= this.data.length) return;
    const data = new this.width.array((Math.max(length, this.length * 1.25) + 31) & ~31);
    data.set(this.data);
    this.data = data;
  }

  /** The least and greatest finite values; none if there are none. */
  extent(): number[] {
    const [min, max] = extentOf(this.data, this.length, this.width.missing);
    // Adding 0 turns -0 into 0.
    return min <= max ? [min * this.unit + 0, max * this.unit + 0] : [];
  }

  /** A vector of the values at `slots`. */
  pick(slots: Slots): NumberVector {
    const picked = new NumberVector(this.units);
    picked.unit = this.unit;
    picked.width = this.width;
    picked.reserve(slots.length);
    picked.length = slots.length;
    picked.hasMarks = this.hasMarks;
    gather(this.data, slots, picked.data);
    return picked;
  }

  private widenFor(value: number): void {
    const unit = this.units.find((finer) => this.unit % finer === 0 && fits(value, finer, INTEGERS));
    const held = [value, ...this.extent()];
    const fitsAll = (wider: Width): boolean => held.every((end) => fits(end, unit!, wider));
    const width = (unit && WIDTHS.find(fitsAll)) || DOUBLES;
    const newUnit = width === DOUBLES ? 1 : unit!;
    const data = new width.array(this.data.length);
    if (newUnit === this.unit && !this.hasMarks) data.set(this.data.subarray(0, this.length));
    else {
      for (let i = 0; i < this.length; i++)
        data[i] = Number.isNaN(this.get(i)) ? width.missing : this.get(i) / newUnit;
    }
    this.data = data;
    this.unit = newUnit;
    this.width = width;
  }
}
