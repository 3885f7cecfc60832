import type { Gesture } from '../graph/gesture.js';
import { Buckets } from '../indexes/buckets.js';
import { grown } from '../sets/arrays.js';
import { type Bits, countBits } from '../sets/bits.js';
import { countAll, gather } from '../sets/kernels.js';
import { CHUNK, CHUNK_ROOM, eachChunk } from '../sets/slot-set.js';
import { type Grouping, ONE_GROUP } from './grouping.js';
import type { Totals } from './totals.js';

/** The share of the work that goes to finding each slot's bucket. */
const BUCKETING = 0.25;

/** The buckets and groups of a run of slots, copied natively so that one tight loop serves every width. */
const stagedBuckets = new Int32Array(CHUNK_ROOM);
const stagedGroups = new Int32Array(CHUNK);

/** Counts the staged slots that are in words `[from, to)` of `members`, each in the cell of its bucket and group. */
function countStaged(
  cells: Int32Array,
  width: number,
  shift: number,
  members: Bits,
  from: number,
  to: number,
): void {
  const cellAt = (at: number): number =>
    (Math.imul(stagedBuckets[at] >> shift, width) + stagedGroups[at]) | 0;
  for (let word = from; word < to; word++) {
    const base = (word - from) << 5;
    for (let at = base, mask = members[word]; mask !== 0; at += 4, mask >>>= 4) {
      const a = cellAt(at),
        b = cellAt(at + 1),
        c = cellAt(at + 2),
        d = cellAt(at + 3);
      cells[a] += mask & 1;
      cells[b] += (mask >> 1) & 1;
      cells[c] += (mask >> 2) & 1;
      cells[d] += (mask >> 3) & 1;
    }
  }
}

/** Adds to each row of `width` cells all the rows before it. */
function accumulate(cells: Int32Array, width: number): void {
  for (let cell = width; cell < cells.length; cell++) cells[cell] += cells[cell - width];
}

/**
 * For each of many cuts through a gesture's index, each group's count of the rows before it. It is built by going
 * through the slots in order, which reads memory several times faster than going through the index.
 */
export class PrefixSums {
  readonly cuts: readonly number[];
  private readonly gesture: Gesture;
  private readonly grouping: Grouping;
  /** It keeps one cut in `2 ** shift` of the buckets'. */
  private readonly shift: number;
  private buckets: Buckets | undefined;
  /** A row of `width` counts per cut: while building, of the rows since the cut before; then of all before. */
  private sums: Int32Array = new Int32Array(0);
  private width = 0;
  private progress = 0;
  private word = 0;

  constructor(gesture: Gesture, grouping: Grouping) {
    const { cuts } = (this.buckets = Buckets.of(gesture.index));
    // With many groups there are fewer cuts, so that the sums take about two bytes a row at most.
    const affordable = Math.max(gesture.index.covered / 2, 2 ** 17) / grouping.size;
    this.shift = Math.max(0, Math.ceil(Math.log2(cuts.length / affordable)));
    this.cuts = cuts.filter((_, cut) => cut % 2 ** this.shift === 0 || cut === cuts.length - 1);
    this.gesture = gesture;
    this.grouping = grouping;
  }

  get isWhole(): boolean {
    return this.buckets === undefined;
  }

  /** Does a further `share` of the work. */
  extend(share: number): void {
    const { covered } = this.gesture.index;
    const buckets = this.buckets!;
    this.progress += share;
    buckets.fillUpTo(Math.ceil((covered * this.progress) / BUCKETING));
    const words = covered >> 5;
    const end = Math.min(words, Math.ceil((words * (this.progress - BUCKETING)) / (1 - BUCKETING)));
    while (this.word < end)
      this.count(buckets, this.word, (this.word = Math.min(end, this.word + CHUNK / 32)));
    if (this.word < words) return;
    accumulate(this.sums, this.width);
    this.buckets = undefined;
  }

  addTo(totals: Totals, fromCut: number, toCut: number): void {
    const { sums, width } = this;
    const counts = (totals.counts = grown(totals.counts, width));
    for (let group = 0; group < width; group++)
      counts[group] += sums[toCut * width + group] - sums[fromCut * width + group];
  }

  private count({ ofSlot }: Buckets, from: number, to: number): void {
    const { grouping, shift } = this;
    const { rest } = this.gesture;
    const isDense = countBits(rest, from, to) > (to - from) * 12;
    const stored = isDense ? grouping.stored?.() : undefined;
    if (stored || (isDense && grouping === ONE_GROUP)) {
      stagedBuckets.set(ofSlot.subarray(from << 5, to << 5));
      if (stored) stagedGroups.set(stored.subarray(from << 5, to << 5));
      else stagedGroups.fill(0);
      return countStaged(this.cells(), this.width, shift, rest, from, to);
    }
    eachChunk(rest, from, to, (members) => {
      const { slots, groups } = grouping.assign(members);
      const cells = this.cells();
      const { width } = this;
      // Tags can make more pairs than fit a chunk.
      const buckets = grown(stagedBuckets, slots.length);
      gather(ofSlot, slots, buckets);
      for (let i = 0; i < slots.length; i++) groups[i] += Math.imul(buckets[i] >> shift, width);
      countAll(cells, groups, slots.length, 1);
    });
  }

  /** A row of counts per bucket. */
  private cells(): Int32Array {
    if (this.grouping.size > this.width) this.widen(this.grouping.size);
    return this.sums.subarray(this.width);
  }

  /** Some groupings find new groups as they meet rows. */
  private widen(groups: number): void {
    const width = Math.max(groups, this.width + (this.width >> 1));
    const sums = new Int32Array(width * this.cuts.length);
    for (let cut = 0; this.width > 0 && cut < this.cuts.length; cut++) {
      sums.set(this.sums.subarray(cut * this.width, (cut + 1) * this.width), cut * width);
    }
    this.sums = sums;
    this.width = width;
  }
}
