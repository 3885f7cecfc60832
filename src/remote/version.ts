import type { SortKey } from '../query/plan.js';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import { type Block, keyOfRef, refsOf, type RowRef } from './block.js';
import { RowOrder } from './row-order.js';

/** What leads from one version to the next. A row that is updated, or only moves, is in both lists. */
export interface Delta {
  readonly from: Version;
  readonly left: readonly Block[];
  readonly came: readonly Block[];
}

/** The rows that a run of deltas took out of its first version, and those that it put into its last, in order. */
export interface NetDelta {
  readonly left: RowRef[];
  readonly came: RowRef[];
}

function refsOfAll(blocks: readonly Block[]): RowRef[] {
  return ([] as RowRef[]).concat(...blocks.map(refsOf));
}

function netOf(deltas: readonly Delta[]): NetDelta {
  if (deltas.length === 1) return { left: refsOfAll(deltas[0].left), came: refsOfAll(deltas[0].came) };
  const left: RowRef[] = [];
  const came = new Map<Scalar, RowRef>();
  for (const delta of deltas) {
    for (const ref of refsOfAll(delta.left)) if (!came.delete(keyOfRef(ref))) left.push(ref);
    for (const ref of refsOfAll(delta.came)) came.set(keyOfRef(ref), ref);
  }
  return { left, came: [...came.values()] };
}

/**
 * A remote result at one time: a block of all its rows, or a delta from the version before. Receiving one costs
 * nothing per row; the rows are put together if somebody reads them. The sender bounds the chain by sending all
 * the rows again once the deltas outweigh them, and whenever the order changes.
 */
export class Version {
  readonly fields: Fields;
  readonly size: number;
  private readonly order: RowOrder;
  private readonly source: Block | Delta;
  /** Passed on to a later version once that is read, so that a chain holds few such lists. */
  private refs: readonly RowRef[] | undefined;

  constructor(fields: Fields, order: readonly SortKey[], size: number, source: Block | Delta) {
    this.fields = fields;
    this.order = new RowOrder(fields, order);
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
    this.refs = this.order.patch(base.rows(), left, came);
    base.refs = undefined;
    return this.refs;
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
    const { left, came } = netOf(deltas.reverse());
    return { left: left.sort(this.order.compare), came: came.sort(this.order.compare) };
  }
}
