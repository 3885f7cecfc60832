import type { BlockData, CellReader } from '../remote/block.js';
import type { Field } from '../schema/field.js';
import { frozenJson } from '../schema/json.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Cell } from '../schema/values.js';

/** How many cells are parsed together. */
export const PAGE = 8192;

/** Cells as pages of JSON text, each parsed when it is first read. */
export interface PackedCells {
  readonly pages: readonly Uint8Array[];
  /** Where the pages hold a dictionary, each cell's place in it. */
  readonly codes?: Int32Array;
  /** Where the cells are tags, the first of each row. */
  readonly starts?: Int32Array;
}

/** A `Float64Array` has `NaN` for missing. */
export type PackedColumn = Cell[] | Float64Array | PackedCells;

/** Rows by column, in a form that costs the receiving thread nothing per row. */
export interface PackedRows {
  readonly serials: number[] | Float64Array;
  readonly columns: Map<number, PackedColumn>;
  readonly objects?: AnyRow[];
}

/** Lists and JSON values thaw on the way between threads. */
function frozen({ family, column }: Field, cells: Cell[]): Cell[] {
  if (family === 'tags') cells.forEach(Object.freeze);
  return family === 'json' && column.kind === 'json' ? cells.map((cell) => frozenJson(cell) as Cell) : cells;
}

function pagedReader(field: Field, { pages, codes, starts }: PackedCells): CellReader {
  const parsed = new Array<Cell[] | undefined>(pages.length);
  const parse = (page: number): Cell[] =>
    frozen(field, JSON.parse(new TextDecoder().decode(pages[page])) as Cell[]);
  const cellAt: CellReader = (index) => {
    const place = codes ? codes[index] : index;
    const page = Math.floor(place / PAGE);
    return (parsed[page] ??= parse(page))[place % PAGE];
  };
  if (!starts) return cellAt;
  return (index) => {
    const tags = new Array<Cell>(starts[index + 1] - starts[index]);
    for (let i = 0; i < tags.length; i++) tags[i] = cellAt(starts[index] + i);
    // A missing list is stored as the one tag `null`.
    return tags[0] === null ? null : Object.freeze(tags);
  };
}

function readerOf(field: Field, column: PackedColumn): CellReader {
  if (column instanceof Float64Array) return (index) => (Number.isNaN(column[index]) ? null : column[index]);
  if (!Array.isArray(column)) return pagedReader(field, column);
  const cells = frozen(field, column);
  return (index) => cells[index];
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
