import type { Slot, Slots } from '../backend.js';

/** A slot's cells are its target, token, version and data. */
const WIDTH = 4;
/** Up to this many cells, a search is as fast as an index. */
const FEW = 8 * WIDTH;

/** One record's slots in one array. A `Map` of three objects takes twice the memory. */
export class MemorySlots implements Slots {
  private cells: (string | number)[] = [];
  private index: Map<string, number> | undefined = undefined;

  keys(): string[] {
    return this.cells.filter((_, at) => at % WIDTH === 0) as string[];
  }

  get(target: string): Slot | undefined {
    const { cells } = this;
    const at = this.find(target);
    return at < 0
      ? undefined
      : ({ token: cells[at + 1], version: cells[at + 2], data: cells[at + 3] } as Slot);
  }

  change(changes: ReadonlyMap<string, Slot | undefined>): void {
    const { length } = this.cells;
    changes.forEach((slot, target) => (slot ? this.set(target, slot) : this.delete(target)));
    // An array that has grown keeps room to spare.
    if (!this.index && this.cells.length !== length) this.cells = this.cells.slice();
  }

  private set(target: string, { token, version, data }: Slot): void {
    const { cells } = this;
    let at = this.find(target);
    if (at < 0) {
      at = cells.push(target) - 1;
      if (this.index) this.index.set(target, at);
      else if (at >= FEW) this.index = new Map(this.keys().map((key, i) => [key, i * WIDTH]));
    }
    cells[at + 1] = token;
    cells[at + 2] = version;
    cells[at + 3] = data;
  }

  private delete(target: string): void {
    const { cells, index } = this;
    const at = this.find(target);
    if (at < 0) return;
    const last = cells.length - WIDTH;
    index?.set(cells[last] as string, at).delete(target);
    cells.copyWithin(at, last).length = last;
  }

  private find(target: string): number {
    const { cells, index } = this;
    if (index) return index.get(target) ?? -1;
    for (let at = 0; at < cells.length; at += WIDTH) if (cells[at] === target) return at;
    return -1;
  }
}
