import type { Catalog } from '../indexes/catalog.js';
import type { SortedIndex } from '../indexes/sorted-index.js';
import type { Spans } from '../indexes/spans.js';
import type { Bounds } from '../query/term.js';
import type { Field } from '../schema/field.js';
import type { Bits } from '../sets/bits.js';
import type { CodedColumn, NumberColumn } from '../storage/columns.js';
import type { NumberVector } from '../storage/number-vector.js';
import { type Matcher, matcherOf } from './matcher.js';
import { ScalarMatcher } from './scalar-matcher.js';
import { scanValues } from './scan.js';

const double = new Float64Array(1);
const pattern = new BigInt64Array(double.buffer);

/** The least double above `value`; `NaN`, which nothing matches, if there is none. */
function above(value: number): number {
  if (value === 0) return Number.MIN_VALUE;
  double[0] = value;
  pattern[0] += value > 0 ? 1n : -1n;
  return double[0];
}

/** The closed interval `[low, high]` of a number column. */
class IntervalMatcher extends ScalarMatcher {
  private readonly vector: NumberVector;
  private readonly low: number;
  private readonly high: number;

  constructor(catalog: Catalog, field: Field, low: number, high: number) {
    super(catalog, field);
    this.vector = catalog.store.column<NumberColumn>(field).vector;
    this.low = low;
    this.high = high;
  }

  test(slot: number): boolean {
    const value = this.vector.get(slot);
    return value >= this.low && value <= this.high;
  }

  protected locate(index: SortedIndex): Spans {
    return this.low <= this.high ? [index.startOf(this.low), index.endOf(this.high)] : [];
  }

  protected scan(bits: Bits, from: number, to: number): void {
    scanValues(this.vector, this.low, this.high, bits, from, to);
  }
}

export function rangeMatcher(catalog: Catalog, field: Field, { gt, gte, lt, lte }: Bounds): Matcher {
  if (field.isNumeric) {
    const low = Math.max((gte as number) ?? -Infinity, gt === undefined ? -Infinity : above(gt as number));
    const high = Math.min((lte as number) ?? Infinity, lt === undefined ? Infinity : -above(-(lt as number)));
    return new IntervalMatcher(catalog, field, low, high);
  }
  const column = catalog.store.column<CodedColumn>(field);
  const { compare } = field;
  return matcherOf((slot) => {
    const cell = column.cell(slot);
    return (
      cell !== null &&
      (gt === undefined || compare(cell, gt) > 0) &&
      (gte === undefined || compare(cell, gte) >= 0) &&
      (lt === undefined || compare(cell, lt) < 0) &&
      (lte === undefined || compare(cell, lte) <= 0)
    );
  });
}
