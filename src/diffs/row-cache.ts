import type { AnyRow } from '../schema/row-encoder.js';
import { mapSlots } from '../storage/projection.js';
import { orderedSlots } from './snapshot.js';
import type { Transition } from './transition.js';

interface Page {
  readonly rows: (AnyRow | undefined)[];
  size: number;
}

/** The row objects of a live result, by slot, so that a row that has not changed stays the same object. */
export class RowCache {
  /** A page per 32 slots: as quick as one array for a large result, and as small as a map for a sparse one. */
  private pages = new Map<number, Page>();
  private pageIndex = -1;
  private page: Page | undefined;

  rowsAfter(transition: Transition): AnyRow[] {
    const { before, after, updated, carried } = transition;
    const { projection } = after;
    if (projection.isOwnObjects) return projection.rows(orderedSlots(after));

    const carriedRows = carried.before.map((slot) => this.take(slot)!);
    if (before?.projection === projection) {
      for (const slots of [transition.removed(), updated.before]) for (const slot of slots) this.take(slot);
    } else {
      this.pages = new Map();
      this.pageIndex = -1;
    }
    carried.after.forEach((slot, i) => this.put(slot, carriedRows[i]));
    return mapSlots(
      orderedSlots(after),
      (slot) => this.pageOf(slot).rows[slot & 31] ?? this.put(slot, projection.row(slot)),
    );
  }

  private pageOf(slot: number): Page {
    if (slot >> 5 !== this.pageIndex) {
      this.pageIndex = slot >> 5;
      this.page = this.pages.get(this.pageIndex);
      if (!this.page) this.pages.set(this.pageIndex, (this.page = { rows: new Array<AnyRow>(32), size: 0 }));
    }
    return this.page!;
  }

  private put(slot: number, row: AnyRow): AnyRow {
    const page = this.pageOf(slot);
    page.size++;
    return (page.rows[slot & 31] = row);
  }

  private take(slot: number): AnyRow | undefined {
    const page = this.pageOf(slot);
    const row = page.rows[slot & 31];
    page.rows[slot & 31] = undefined;
    if (--page.size === 0) {
      this.pages.delete(this.pageIndex);
      this.pageIndex = -1;
    }
    return row;
  }
}
