import type { Catalog } from '../indexes/catalog.js';
import type { ParamReader } from '../reactive/param.js';
import type { Grouping } from './grouping.js';
import type { Measure } from './measure.js';
import type { Tally } from './tally.js';

/** Where a view gets its rows. One-off reads and live outputs each have their own, and share the views. */
export interface Scope {
  readonly catalog: Catalog;
  readonly isLive: boolean;
  readonly read: ParamReader;
  /** Of the query's result. */
  tally(grouping: Grouping, measures?: readonly Measure[]): Tally;
  /** Of the whole table. */
  tallyTable(grouping: Grouping, measures?: readonly Measure[]): Tally;
}

export const UNCHANGED: unique symbol = Symbol('unchanged');

/** Gives a result for one store. After the first call it may give `UNCHANGED` to save the work. */
export type View = () => unknown;
