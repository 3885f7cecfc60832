import { corrupt, viewOf } from './bytes.js';

/** Reads FlatBuffers tables by position. Reading out of bounds throws a `RangeError`. */
export class Metadata {
  private readonly view: DataView;
  /** Offsets may share a target, so the work is bounded apart from the size. */
  private budget: number;

  constructor(bytes: Uint8Array) {
    this.view = viewOf(bytes);
    this.budget = bytes.length * 64;
  }

  follow(at: number): number {
    return at + this.view.getInt32(at, true);
  }

  /** The position of a table's field, or 0 if it is left out. */
  field(table: number, slot: number): number {
    const { view } = this;
    const layout = table - view.getInt32(table, true);
    const entry = 4 + 2 * slot;
    const offset = entry < view.getInt16(layout, true) ? view.getInt16(layout + entry, true) : 0;
    return offset && table + offset;
  }

  byte(table: number, slot: number): number {
    const at = this.field(table, slot);
    return at && this.view.getUint8(at);
  }

  /** A 64-bit count or offset, which is at most `most`. */
  count(at: number, most: number): number {
    const count = at && Number(this.view.getBigUint64(at, true));
    return count <= most ? count : corrupt('it is cut short, or a length in it is damaged');
  }

  /** The positions of a vector's items. */
  items(table: number, slot: number, size: number): number[] {
    const at = this.field(table, slot);
    if (!at) return [];
    const first = this.follow(at) + 4;
    const length = this.view.getUint32(first - 4, true);
    this.budget -= length * size;
    if (first + length * size > this.view.byteLength || this.budget < 0) corrupt('its metadata is damaged');
    return Array.from({ length }, (_, i) => first + i * size);
  }

  tables(table: number, slot: number): number[] {
    return this.items(table, slot, 4).map((at) => this.follow(at));
  }
}
