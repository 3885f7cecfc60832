import { exactJson } from '../schema/exact-json.js';
import type { Field } from '../schema/field.js';
import type { Cell } from '../schema/values.js';
import type { Slots } from '../sets/bits.js';
import { gather } from '../sets/kernels.js';
import type { CodeLists } from '../storage/code-lists.js';
import { CodedColumn, NumberColumn, TagsColumn } from '../storage/columns.js';
import type { Dictionary } from '../storage/dictionary.js';
import { mapSlots } from '../storage/projection.js';
import type { Store } from '../storage/store.js';
import { type PackedCells, type PackedColumn, type PackedRows, PAGE } from './packed-rows.js';

/** Below this many rows, copying plain arrays is quicker than handing over buffers. */
const FEW = 256;

/** Packs rows of a store, and collects the buffers that the message is to hand over. */
export class Packer {
  readonly buffers: ArrayBuffer[] = [];

  /** With `withObjects`, a table of the caller's own objects sends copies of them. */
  rows(store: Store, fields: readonly Field[], slots: Slots, withObjects: boolean): PackedRows {
    const { lineage, objects } = store;
    const serials = mapSlots(slots, (slot) => lineage.serialOf(slot));
    return {
      serials: slots.length < FEW ? serials : this.handOver(new Float64Array(serials)),
      columns: new Map(fields.map((field) => [field.index, this.column(store, field, slots)])),
      objects: withObjects && objects ? mapSlots(slots, (slot) => objects[slot]) : undefined,
    };
  }

  private column(store: Store, field: Field, slots: Slots): PackedColumn {
    const column = store.column(field);
    const fitsJson = field.family !== 'json' || field.column.kind === 'json';
    if (slots.length < FEW || !fitsJson) return mapSlots(slots, (slot) => column.cell(slot));
    if (column instanceof NumberColumn)
      return this.handOver(column.vector.gather(slots, new Float64Array(slots.length)));
    if (column instanceof TagsColumn) return this.lists(column.lists, slots);
    if (!(column instanceof CodedColumn)) return this.cells(mapSlots(slots, (slot) => column.cell(slot)));
    const codes = new Int32Array(slots.length);
    gather(column.vector.data, slots, codes);
    return this.coded(column.dictionary, codes);
  }

  private lists({ dictionary, starts: from, codes: all }: CodeLists, slots: Slots): PackedCells {
    const starts = new Int32Array(slots.length + 1);
    for (let i = 0; i < slots.length; i++) starts[i + 1] = starts[i] + from[slots[i] + 1] - from[slots[i]];
    const codes = new Int32Array(starts[slots.length]);
    for (let i = 0; i < slots.length; i++)
      for (let to = starts[i], at = from[slots[i]]; to < starts[i + 1];) codes[to++] = all[at++];
    return { ...this.coded(dictionary, codes), starts: this.handOver(starts) };
  }

  /** Sends the dictionary or the cells themselves, whichever are fewer. */
  private coded({ values }: Dictionary, codes: Int32Array): PackedCells {
    if (values.length < codes.length) return { ...this.cells(values), codes: this.handOver(codes) };
    return this.cells(mapSlots(codes, (code) => values[code]));
  }

  private cells(cells: readonly Cell[]): PackedCells {
    const encoder = new TextEncoder();
    const pages: Uint8Array[] = [];
    for (let from = 0; from < cells.length; from += PAGE)
      pages.push(this.handOver(encoder.encode(exactJson(cells.slice(from, from + PAGE)))));
    return { pages };
  }

  private handOver<View extends ArrayBufferView>(view: View): View {
    this.buffers.push(view.buffer as ArrayBuffer);
    return view;
  }
}
