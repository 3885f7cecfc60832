import type { Field } from '../schema/field.js';
import { compareScalars, type Scalar } from '../schema/values.js';
import { grown, type NumberArray } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { gather } from '../sets/kernels.js';
import { CHUNK_ROOM, eachSlot } from '../sets/slot-set.js';
import { CodedColumn, type NumberColumn, TagsColumn } from '../storage/columns.js';
import { Dictionary } from '../storage/dictionary.js';
import { NumberVector } from '../storage/number-vector.js';
import type { Store } from '../storage/store.js';

/** Rows paired with their groups. It is only valid until the next `assign` of any grouping. */
export interface Assignment {
  readonly slots: Slots;
  readonly groups: Int32Array;
  /** Where a row can be in several groups or none: for each pair, the row's place in the list that was given. */
  readonly sources?: Int32Array;
}

/** Sorts rows into numbered groups. A row's groups never change, and groups are only ever added. */
export interface Grouping {
  readonly size: number;
  assign(slots: Slots): Assignment;
  /** Each slot's group, where an array has it. */
  stored?(): NumberArray | undefined;
}

/** A group for each value of a column. */
export interface ValueGrouping extends Grouping {
  /** Its codes are the groups. */
  readonly dictionary: Dictionary;
}

let scratch: Int32Array = new Int32Array(CHUNK_ROOM);

/** Room for the groups of one assignment. */
export function groupsFor(slots: Slots): Int32Array {
  return (scratch = grown(scratch, slots.length));
}

export const ONE_GROUP: Grouping = {
  size: 1,
  assign: (slots) => ({ slots, groups: groupsFor(slots).fill(0, 0, slots.length) }),
};

function gatherCodes({ data }: NumberVector, slots: Slots): Assignment {
  const groups = groupsFor(slots);
  gather(data, slots, groups);
  return { slots, groups };
}

export function computed(slots: Slots, groupOf: (slot: number) => number): Assignment {
  const groups = groupsFor(slots);
  for (let i = 0; i < slots.length; i++) groups[i] = groupOf(slots[i]);
  return { slots, groups };
}

/**
 * Works out every row's group and keeps it in a narrow array, once asking row by row has cost a fair part of that.
 * The grouping must give each row one group.
 */
export function remembered(store: Store, grouping: Grouping): Grouping {
  const known = new NumberVector();
  let asked = 0;
  const learn = (slots: Slots): void => {
    known.pushCodes(grouping.assign(slots).groups.subarray(0, slots.length), grouping.size);
  };
  const stored = (): NumberArray | undefined => {
    if (known.length < store.length) {
      if (known.length === 0 && asked < store.length / 16) return undefined;
      known.reserve(store.length);
      eachSlot(known.length, store.length, learn);
    }
    return known.data;
  };
  return {
    get size() {
      return grouping.size;
    },
    stored,
    assign(slots) {
      asked += slots.length;
      return stored() ? gatherCodes(known, slots) : grouping.assign(slots);
    },
  };
}

function assignTags(
  { lists: { starts, codes } }: TagsColumn,
  slots: Slots,
  lastSeen: Int32Array,
): Assignment {
  let most = 0;
  for (let i = 0; i < slots.length; i++) most += starts[slots[i] + 1] - starts[slots[i]];
  const [pairSlots, sources] = [new Int32Array(most), new Int32Array(most)];
  const groups = groupsFor(pairSlots);
  let pairs = 0;
  for (let i = 0; i < slots.length; i++) {
    const [first, end] = [starts[slots[i]], starts[slots[i] + 1]];
    // A row counts once per distinct tag.
    for (let at = first; at < end; at++) lastSeen[codes[at]] = at;
    for (let at = first; at < end; at++) {
      if (lastSeen[codes[at]] !== at) continue;
      pairSlots[pairs] = slots[i];
      sources[pairs] = i;
      groups[pairs++] = codes[at];
    }
  }
  return { slots: pairSlots.subarray(0, pairs), groups, sources };
}

export function byValue(store: Store, field: Field): ValueGrouping {
  const column = store.column(field);
  const over = (
    dictionary: Dictionary,
    assign: Grouping['assign'],
    stored?: Grouping['stored'],
  ): ValueGrouping => ({
    dictionary,
    assign,
    stored,
    get size() {
      return dictionary.size;
    },
  });
  if (column instanceof CodedColumn)
    return over(
      column.dictionary,
      (slots) => gatherCodes(column.vector, slots),
      () => column.vector.data,
    );
  if (column instanceof TagsColumn) {
    const { dictionary } = column.lists;
    let lastSeen: Int32Array = new Int32Array(0);
    return over(dictionary, (slots) =>
      assignTags(column, slots, (lastSeen = grown(lastSeen, dictionary.size))),
    );
  }
  const numbers = new Dictionary();
  return over(numbers, (slots) =>
    computed(slots, (slot) => numbers.intern(positiveZero((column as NumberColumn).cell(slot)))),
  );
}

function positiveZero(cell: number | null): number | null {
  return cell === 0 ? 0 : cell;
}

/** Orders the values of groups, with `null` last. */
export function compareCells(field: Field, a: Scalar | null, b: Scalar | null): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  // Values that collate as equal are still different groups, and need a fixed order.
  return field.compare(a, b) || compareScalars(a, b);
}
