import { grown, type NumberArray } from '../sets/arrays.js';
import { NO_SLOTS, type Slots } from '../sets/bits.js';
import { CodedColumn, type NumberColumn, type StoredColumn, TagsColumn } from '../storage/columns.js';
import { Dictionary } from '../storage/dictionary.js';
import { type Assignment, computed, gatherCodes, type Grouping, groupsFor } from './grouping.js';

/** A group for each value of a column. */
export class ValueGrouping implements Grouping {
  /** Its codes are the groups. */
  readonly dictionary: Dictionary;
  private readonly column: StoredColumn;
  private lastSeen: Int32Array = NO_SLOTS;

  constructor(column: StoredColumn) {
    this.column = column;
    if (column instanceof TagsColumn) this.dictionary = column.lists.dictionary;
    else this.dictionary = column instanceof CodedColumn ? column.dictionary : new Dictionary();
  }

  get size(): number {
    return this.dictionary.size;
  }

  assign(slots: Slots): Assignment {
    const { column, dictionary } = this;
    if (column instanceof CodedColumn) return gatherCodes(column.vector, slots);
    if (column instanceof TagsColumn)
      return assignTags(column, slots, (this.lastSeen = grown(this.lastSeen, this.size)));
    return computed(slots, (slot) => {
      const cell = (column as NumberColumn).cell(slot);
      // Adding 0 turns -0 into 0.
      return cell === null ? 0 : dictionary.intern(cell + 0);
    });
  }

  stored(): NumberArray | undefined {
    return this.column instanceof CodedColumn ? this.column.vector.data : undefined;
  }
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
