import type { BlockData, CellReader } from '../remote/block.js';
import { exactJson } from '../remote/exact-json.js';
import type { Field } from '../schema/field.js';
import { frozenJson } from '../schema/json.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Cell } from '../schema/values.js';
import type { Slots } from '../sets/bits.js';
import type { NumberColumn } from '../storage/columns.js';
import { mapSlots } from '../storage/projection.js';
import type { Store } from '../storage/store.js';

/** Below this many rows, copying plain arrays is quicker than handing over buffers. */
const FEW = 256;

/** Plain cells; numbers with `NaN` for missing; or codes into a list of cells that is parsed when first read. */
type PackedColumn = Cell[] | Float64Array | { readonly codes: Int32Array; readonly json: Uint8Array };

/** Rows by column, in a form that costs the receiving thread nothing per row. */
export interface PackedRows {
  readonly serials: number[] | Float64Array;
  readonly columns: Map<number, PackedColumn>;
  readonly objects?: AnyRow[];
}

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
    if (slots.length < FEW) return mapSlots(slots, (slot) => column.cell(slot));
    if (field.isNumeric)
      return this.handOver((column as NumberColumn).vector.gather(slots, new Float64Array(slots.length)));
    const cells: Cell[] = [];
    const known = new Map<Cell, number>();
    const codes = slots.map((slot) => {
      const cell = column.cell(slot);
      // Sharing codes pays for values that repeat; for a column of unique ones it would only grow a large map.
      const code = known.get(cell) ?? cells.push(cell) - 1;
      if (code === cells.length - 1 && known.size < 1 << 16 && cell !== 0) known.set(cell, code);
      return code;
    });
    return { codes: this.handOver(codes), json: this.handOver(new TextEncoder().encode(exactJson(cells))) };
  }

  private handOver<View extends ArrayBufferView>(view: View): View {
    this.buffers.push(view.buffer as ArrayBuffer);
    return view;
  }
}

function readerOf(field: Field, column: PackedColumn): CellReader {
  if (column instanceof Float64Array) return (index) => (Number.isNaN(column[index]) ? null : column[index]);
  const sent = Array.isArray(column) ? column : (JSON.parse(new TextDecoder().decode(column.json)) as Cell[]);
  const cells = field.family === 'json' ? sent.map((cell) => frozenJson(cell) as Cell) : sent;
  if (field.family === 'tags') cells.forEach(Object.freeze);
  return Array.isArray(column) ? (index) => cells[index] : (index) => cells[column.codes[index]];
}

export function unpack({ serials, columns, objects }: PackedRows): BlockData {
  const column = (field: Field): CellReader | undefined =>
    columns.has(field.index) ? readerOf(field, columns.get(field.index)!) : undefined;
  const numbers = (field: Field): Float64Array | undefined => {
    const packed = columns.get(field.index);
    return packed instanceof Float64Array ? packed : undefined;
  };
  return { size: serials.length, serials, column, numbers, objects };
}
