import { grown } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { countAll, countCodes } from '../sets/kernels.js';
import { newInts } from '../sets/pool.js';
import { CHUNK_ROOM, type SlotSet } from '../sets/slot-set.js';
import type { TrackedSet } from '../sets/tracked-set.js';
import { type Grouping, ONE_GROUP } from './grouping.js';
import type { Measure } from './measure.js';

/** The row count and measures of each group of a set of rows. */
export class Totals {
  /** It may be shorter than the grouping, or longer; a group beyond it has no rows. */
  counts: Int32Array;
  readonly grouping: Grouping;
  readonly measures: readonly Measure[];
  /** A plain count needs no look at the rows. */
  private readonly isPlainCount: boolean;

  constructor(grouping: Grouping, measures: readonly Measure[] = []) {
    this.counts = newInts(grouping.size);
    this.grouping = grouping;
    this.measures = measures;
    for (const measure of measures) measure.reserve(grouping.size);
    this.isPlainCount = grouping === ONE_GROUP && measures.length === 0;
  }

  update(rows: Slots, sign: 1 | -1): void {
    if (this.grouping === ONE_GROUP) {
      this.counts[0] += sign * rows.length;
      for (const measure of this.measures) measure.update(rows, undefined, sign);
      return;
    }
    if (rows.length === 0) return;
    const stored = this.measures.length === 0 && this.grouping.stored?.();
    if (stored) return countCodes((this.counts = grown(this.counts, this.grouping.size)), stored, rows, sign);
    const { slots, groups } = this.grouping.assign(rows);
    const { size } = this.grouping;
    this.counts = grown(this.counts, size);
    for (const measure of this.measures) measure.reserve(size);
    // Tags can make more pairs than fit a chunk.
    for (let from = 0; from < slots.length; from += CHUNK_ROOM) {
      const part = slots.subarray(from, from + CHUNK_ROOM);
      const partGroups = groups.subarray(from);
      countAll(this.counts, partGroups, part.length, sign);
      for (const measure of this.measures) measure.update(part, partGroups, sign);
    }
  }

  recount(set: SlotSet): void {
    this.counts.fill(0);
    for (const measure of this.measures) measure.clear();
    if (this.isPlainCount) this.counts[0] = set.size;
    else set.each((slots) => this.update(slots, 1));
  }

  /** Follows the set's delta, or recounts if the set is now the smaller of the two. */
  follow(set: TrackedSet): void {
    if (this.isPlainCount || set.isDeltaLarger) return this.recount(set);
    // Additions go first, as one may take the place of an extreme that is about to go.
    set.eachChanged(1, (slots) => this.update(slots, 1));
    set.eachChanged(-1, (slots) => this.update(slots, -1));
    if (this.measures.some((measure) => measure.isStale)) this.recount(set);
  }
}
