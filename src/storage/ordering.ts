import type { SortKey } from '../query/plan.js';
import type { Field } from '../schema/field.js';
import { type Compare, firstSorted } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import { radixSort } from '../sets/radix-sort.js';
import { NumberColumn, type ScalarColumn } from './columns.js';
import type { Dictionary } from './dictionary.js';
import { STAGE } from './number-vector.js';
import { mapSlots } from './projection.js';
import type { Store } from './store.js';

export interface OrderKey {
  readonly field: Field;
  readonly column: ScalarColumn;
  readonly sign: 1 | -1;
}

/** Below this many slots, comparing beats the set-up of a radix sort. */
const FEW = 256;

const staged = new Float64Array(STAGE);

function compareBy({ field, column, sign }: OrderKey, onTie: Compare): Compare {
  const { vector } = column;
  if (column instanceof NumberColumn) {
    return (a, b) => {
      const x = vector.get(a);
      const y = vector.get(b);
      if (x < y) return -sign;
      if (x > y) return sign;
      return Number(Number.isNaN(x)) - Number(Number.isNaN(y)) || onTie(a, b);
    };
  }
  const { values } = column.dictionary;
  return (a, b) => {
    const x = vector.data[a];
    const y = vector.data[b];
    if (x === y) return onTie(a, b);
    if (x === 0 || y === 0) return x === 0 ? 1 : -1;
    return sign * field.compare(values[x]!, values[y]!) || onTie(a, b);
  };
}

const rankings = new WeakMap<Dictionary, Float64Array>();

/** Each code's place in the sorted dictionary. Values that collate as equal share one; missing has `NaN`. */
function ranksOf(field: Field, dictionary: Dictionary): Float64Array {
  const { values } = dictionary;
  let ranks = rankings.get(dictionary);
  if (ranks?.length === values.length) return ranks;
  const compare: Compare = (a, b) => field.compare(values[a]!, values[b]!);
  const codes = Array.from({ length: values.length - 1 }, (_, i) => i + 1).sort(compare);
  rankings.set(dictionary, (ranks = new Float64Array(values.length).fill(NaN)));
  for (let i = 0; i < codes.length; i++) {
    ranks[codes[i]] = i > 0 && compare(codes[i - 1], codes[i]) === 0 ? ranks[codes[i - 1]] : i;
  }
  return ranks;
}

/** A total order of rows: by the keys, with missing values last either way, and then by insertion. */
export class Ordering {
  readonly keys: readonly OrderKey[];
  /** Gives 0 only for versions of one row. It works on dead slots too. */
  readonly compare: Compare;
  private readonly store: Store;

  constructor(store: Store, order: readonly SortKey[]) {
    const { lineage } = store;
    this.store = store;
    this.keys = order.map(({ column, descending }) => {
      const field = store.fields.get(column);
      return { field, column: store.column<ScalarColumn>(field), sign: descending ? -1 : 1 };
    });
    const byInsertion: Compare = (a, b) => lineage.homeOf(a) - lineage.homeOf(b);
    this.compare = this.keys.reduceRight((onTie, key) => compareBy(key, onTie), byInsertion);
  }

  sameAs({ keys }: Ordering): boolean {
    return (
      keys.length === this.keys.length &&
      keys.every(({ field, sign }, i) => field === this.keys[i].field && sign === this.keys[i].sign)
    );
  }

  /** Sorts slots that come in ascending order. It may overwrite them. */
  arrange(slots: Slots): Slots {
    return this.keys.length === 0 ? this.store.lineage.inInsertionOrder(slots) : this.sort(slots);
  }

  /** Sorts slots that come in any order. It may overwrite them. */
  sort(slots: Slots): Slots {
    const { length } = slots;
    if (length < 2) return slots;
    const worthRanking = ({ column }: OrderKey): boolean =>
      column instanceof NumberColumn ||
      column.dictionary.size < 2 * length ||
      column.dictionary.size === rankings.get(column.dictionary)?.length;
    if (length < FEW || !this.keys.every(worthRanking)) {
      slots.set(mapSlots(slots, (slot) => slot).sort(this.compare));
      return slots;
    }

    // Stable sorts, from the least significant key to the most.
    const values = new Float64Array(length);
    for (let i = 0; i < length; i++) values[i] = this.store.lineage.homeOf(slots[i]);
    slots = radixSort(slots, values);
    for (let k = this.keys.length - 1; k >= 0; k--) {
      const { field, column, sign } = this.keys[k];
      if (column instanceof NumberColumn) column.vector.gather(slots, values, sign);
      else {
        const ranks = ranksOf(field, column.dictionary);
        for (let i = 0; i < length; i++) values[i] = sign * ranks[column.vector.data[slots[i]]];
      }
      slots = radixSort(slots, values);
    }
    return slots;
  }

  /** The first `count` of slots that come in any order. It may overwrite them. */
  first(slots: Slots, count: number): Slots {
    return firstSorted(
      slots,
      count,
      this.compare,
      (few) => this.sort(few),
      (all, last) => this.reaching(all, last),
    );
  }

  /** Leaves out the slots whose leading number alone puts them after `last`. */
  private reaching(slots: Slots, last: number): Slots {
    const [lead] = this.keys;
    const limit = lead?.column instanceof NumberColumn ? lead.sign * lead.column.vector.get(last) : NaN;
    if (Number.isNaN(limit)) return slots;
    const kept: number[] = [];
    for (let from = 0; from < slots.length; from += STAGE) {
      const part = slots.subarray(from, from + STAGE);
      lead.column.vector.gather(part, staged, lead.sign);
      for (let i = 0; i < part.length; i++) if (staged[i] <= limit) kept.push(part[i]);
    }
    return copyOf(kept);
  }
}
