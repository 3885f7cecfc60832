import { LocalDiff } from '../diffs/local-diff.js';
import { SlotRows } from '../diffs/row-set.js';
import type { Snapshot } from '../diffs/snapshot.js';
import { isVisible, Transition } from '../diffs/transition.js';
import type { Plan, SortKey } from '../query/plan.js';
import { neededFields } from '../remote/block.js';
import type { Slots } from '../sets/bits.js';
import type { PackedRows } from './packed-rows.js';
import type { Packer } from './packer.js';
import { type Frame, uncopyable } from './protocol.js';

/** What a link of the receiver's chain weighs besides its rows, and how much of a chain is always tolerated. */
const LINK_WEIGHT = 16;
const TOLERATED_WEIGHT = 4096;

function orderOf({ ordering }: Snapshot): SortKey[] {
  return ordering.keys.map(({ field, sign }) => ({ column: field.name, descending: sign < 0 }));
}

/** An object that cannot cross fails its own subscription here, where in the reply it would take all others along. */
function copyable(rows: PackedRows): PackedRows {
  try {
    if (rows.objects) structuredClone(rows.objects);
    return rows;
  } catch (cause) {
    throw uncopyable(cause);
  }
}

/** Turns the diffs of one subscription into frames. It need only be shown the latest diff at each round. */
export class Framer {
  private readonly select: Plan['select'];
  private sent: Snapshot | undefined;
  /** The rows in the deltas since all rows were last sent. */
  private weight = 0;

  constructor(select: Plan['select']) {
    this.select = select;
  }

  /** The net change since the last frame; `undefined` if there is none. */
  frame(latest: LocalDiff, packer: Packer): Frame | undefined {
    const { sent: before, select } = this;
    const own = LocalDiff.transitionOf(latest);
    const transition = own.before === before ? own : new Transition(before, own.after);
    if (!isVisible(transition)) return undefined;
    const { after, carried } = transition;
    const diff = transition === own ? latest : new LocalDiff(transition);
    this.sent = after;

    const pack = (from: Snapshot, slots: Slots): PackedRows => {
      const { store } = from.projection;
      return copyable(packer.rows(store, neededFields(store.fields, select, orderOf(from)), slots, !select));
    };
    const packSet = (from: Snapshot, rows: SlotRows): PackedRows | undefined =>
      rows.size > 0 ? pack(from, SlotRows.slotsOf(rows)) : undefined;
    const whole = (): Pick<Frame, 'current'> => ({ current: pack(after, SlotRows.slotsOf(diff.current)) });
    const heading = { size: after.size, order: orderOf(after) };
    if (!before) return { ...heading, ...whole() };

    const changes = {
      ...heading,
      added: packSet(after, diff.added),
      removed: packSet(before, diff.removed),
      updated: packSet(after, diff.updated),
      previous: packSet(before, diff.previous),
    };
    const moved = carried.after.length;
    this.weight += LINK_WEIGHT + diff.added.size + diff.removed.size + 2 * (diff.updated.size + moved);
    if (this.weight > TOLERATED_WEIGHT + 2 * after.size || !before.ordering.sameAs(after.ordering)) {
      this.weight = 0;
      return { ...changes, ...whole() };
    }
    if (moved === 0) return changes;
    return {
      ...changes,
      movedFrom: pack(before, new Int32Array(carried.before)),
      movedTo: pack(after, new Int32Array(carried.after)),
    };
  }
}
