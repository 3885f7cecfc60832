import type { SortKey } from '../query/plan.js';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import { type Block, keyOfRef, refsOf, type RowRef } from './block.js';

/** What leads from one version to the next. A row that is updated, or only moves, is in both lists. */
export interface Delta {
  readonly from: Version;
  readonly left: readonly Block[];
  readonly came: readonly Block[];
}

/** The rows that a run of deltas took out of its first version, and those that it put into its last, by key. */
export interface NetDelta {
  readonly left: Map<Scalar, RowRef>;
  readonly came: Map<Scalar, RowRef>;
}

/**
 * A remote result at one time: a block of all its rows, or a delta from the version before. Receiving one costs
 * nothing per row; the rows are put together if somebody reads them. The sender bounds the chain by sending all
 * the rows again once the deltas outweigh them.
 */
export class Version {
  readonly fields: Fields;
  readonly order: readonly SortKey[];
  readonly size: number;
  private readonly source: Block | Delta;
  /** Passed on to a later version once that is read, so that a chain holds few such lists. */
  private refs: readonly RowRef[] | undefined;

  constructor(fields: Fields, order: readonly SortKey[], size: number, source: Block | Delta) {
    this.fields = fields;
    this.order = order;
    this.size = size;
    this.source = source;
  }

  /** All the rows, in order. */
  rows(): readonly RowRef[] {
    if (this.refs) return this.refs;
    if (!('from' in this.source)) return (this.refs = refsOf(this.source));
    let base = this.source.from;
    while (!base.refs && 'from' in base.source) base = base.source.from;
    const { left, came } = this.since(base)!;
    const kept = base.rows().filter((ref) => !left.has(keyOfRef(ref)));
    base.refs = undefined;
    // The sort finds the long run that is in order already, and only merges the rest into it.
    return (this.refs = this.sort(kept.concat(this.sort([...came.values()]))));
  }

  /** The rows without a list of them, where they came as one block. */
  whole(): Block | readonly RowRef[] {
    return 'from' in this.source ? this.rows() : this.source;
  }

  /** What happened since an earlier version; `undefined` if no chain of deltas leads here from it. */
  since(earlier: Version): NetDelta | undefined {
    const deltas: Delta[] = [];
    for (let { source } = this; deltas.at(-1)?.from !== earlier; { source } = source.from) {
      if (!('from' in source)) return undefined;
      deltas.push(source);
    }
    const net: NetDelta = { left: new Map(), came: new Map() };
    for (const { left, came } of deltas.reverse()) {
      for (const ref of left.flatMap(refsOf))
        if (!net.came.delete(keyOfRef(ref))) net.left.set(keyOfRef(ref), ref);
      for (const ref of came.flatMap(refsOf)) net.came.set(keyOfRef(ref), ref);
    }
    return net;
  }

  /** Sorts in place, as the result is ordered: missing values last either way, and ties by insertion. */
  sort(refs: RowRef[]): RowRef[] {
    const keys = this.order.map(({ column, descending }) => ({ field: this.fields.get(column), descending }));
    return refs.sort((a, b) => {
      for (const { field, descending } of keys) {
        const x = a.block.cell(field, a.index) as Scalar | null;
        const y = b.block.cell(field, b.index) as Scalar | null;
        if (x === y) continue;
        if (x === null || y === null) return x === null ? 1 : -1;
        const order = field.compare(x, y);
        if (order !== 0) return descending ? -order : order;
      }
      return a.block.serial(a.index) - b.block.serial(b.index);
    });
  }
}
