import type { Field } from '../schema/field.js';
import { compareScalars, type Scalar } from '../schema/values.js';
import { grown, type NumberArray } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { gather } from '../sets/kernels.js';
import { CHUNK_ROOM } from '../sets/slot-set.js';
import type { NumberVector } from '../storage/number-vector.js';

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

let scratch: Int32Array = new Int32Array(CHUNK_ROOM);

/** Room for the groups of one assignment. */
export function groupsFor(slots: Slots): Int32Array {
  return (scratch = grown(scratch, slots.length));
}

export const ONE_GROUP: Grouping = {
  size: 1,
  assign: (slots) => ({ slots, groups: groupsFor(slots).fill(0, 0, slots.length) }),
};

export function gatherCodes({ data }: NumberVector, slots: Slots): Assignment {
  const groups = groupsFor(slots);
  gather(data, slots, groups);
  return { slots, groups };
}

export function computed(slots: Slots, groupOf: (slot: number) => number): Assignment {
  const groups = groupsFor(slots);
  for (let i = 0; i < slots.length; i++) groups[i] = groupOf(slots[i]);
  return { slots, groups };
}

/** Orders the values of groups, with `null` last. */
export function compareCells(field: Field, a: Scalar | null, b: Scalar | null): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  // Values that collate as equal are still different groups, and need a fixed order.
  return field.compare(a, b) || compareScalars(a, b);
}
