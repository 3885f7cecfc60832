import type { Slots } from '../sets/bits.js';
import type { ScalarColumn } from '../storage/columns.js';
import { chunkValues, type Measure } from './measure.js';

export class Distinct implements Measure {
  private readonly column: ScalarColumn;
  /** For each group, how many rows have each number or code. */
  private occurrences: (Map<number, number> | undefined)[] = [];

  constructor(column: ScalarColumn) {
    this.column = column;
  }

  reserve(): void {}

  clear(): void {
    this.occurrences = [];
  }

  update(slots: Slots, groups: Int32Array | undefined, sign: 1 | -1): void {
    this.column.vector.gather(slots, chunkValues);
    for (let i = 0; i < slots.length; i++) {
      const value = chunkValues[i];
      if (this.column.isMissing(value)) continue;
      const seen = (this.occurrences[groups ? groups[i] : 0] ??= new Map());
      const count = (seen.get(value) ?? 0) + sign;
      if (count === 0) seen.delete(value);
      else seen.set(value, count);
    }
  }

  figureOf(group: number): number {
    return this.occurrences[group]?.size ?? 0;
  }
}
