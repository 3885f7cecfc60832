import type { SortKey } from '../query/plan.js';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import type { RowRef } from './block.js';

/** The order of a result: missing values last either way, and ties by insertion. */
export class RowOrder {
  readonly compare: (a: RowRef, b: RowRef) => number;

  constructor(fields: Fields, order: readonly SortKey[]) {
    const keys = order.map(({ column, descending }) => ({ field: fields.get(column), descending }));
    this.compare = (a, b) => {
      for (const { field, descending } of keys) {
        const x = a.block.cell(field, a.index) as Scalar | null;
        const y = b.block.cell(field, b.index) as Scalar | null;
        if (x === y) continue;
        if (x === null || y === null) return x === null ? 1 : -1;
        const sign = field.compare(x, y);
        if (sign !== 0) return descending ? -sign : sign;
      }
      return a.block.serial(a.index) - b.block.serial(b.index);
    };
  }

  /** Some rows without those that `left` and with those that `came`. All three lists are in order. */
  patch(rows: readonly RowRef[], left: readonly RowRef[], came: readonly RowRef[]): RowRef[] {
    const patched = new Array<RowRef>(rows.length - left.length + came.length);
    let [from, to] = [0, 0];
    const copyUpTo = (end: number): void => {
      while (from < end) patched[to++] = rows[from++];
    };
    for (let l = 0, c = 0; l < left.length || c < came.length;) {
      const leaves = c === came.length || (l < left.length && this.compare(left[l], came[c]) <= 0);
      const ref = leaves ? left[l++] : came[c++];
      copyUpTo(this.seek(rows, from, ref));
      if (leaves) from++;
      else patched[to++] = ref;
    }
    copyUpTo(rows.length);
    return patched;
  }

  /** The first place from `low` on whose row is not before `ref`. Strides double, so a near place is quick to find. */
  private seek(rows: readonly RowRef[], low: number, ref: RowRef): number {
    let high = low;
    for (let stride = 1; high < rows.length && this.compare(rows[high], ref) < 0; stride *= 2) {
      low = high + 1;
      high = Math.min(high + stride, rows.length);
    }
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(rows[middle], ref) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
