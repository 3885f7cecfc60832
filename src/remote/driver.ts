import type { Observable } from 'rxjs';
import type { Backend, Write } from '../query/backend.js';
import type { Plan } from '../query/plan.js';
import type { Read, SummaryRead } from '../query/reads.js';
import type { Explanation } from '../query/results.js';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import type { Block } from './block.js';
import type { Figures } from './figures.js';
import type { RemoteDiff } from './remote-diff.js';
import type { Watch } from './watch.js';

/** What a round has to say to one subscription. */
export type News =
  | { readonly kind: 'figures'; readonly figures: Figures }
  | { readonly kind: 'diff'; readonly diff: RemoteDiff }
  | { readonly kind: 'error'; readonly error: unknown }
  | { readonly kind: 'complete' };

export type Answer = readonly [Watch, News];

/** The part of a remote table that knows where its rows are. One-off calls get plans and reads without inputs. */
export interface Driver {
  /** Completes "… cannot run …" in messages: `in a worker`. */
  readonly place: string;
  readonly fields: Fields;
  /** Emits when results may have changed, and for an own write before it settles. An error ends every subscription. */
  readonly changes$: Observable<unknown>;
  /** The same for the other tables that a plan is related to. */
  linkedChanges$?(plan: Plan): Observable<unknown>;
  /** Whether `related` can point at this other table. */
  reaches?(other: Backend): boolean;
  rows(plan: Plan): Promise<Block>;
  summarise(plan: Plan, read: SummaryRead): Promise<Figures>;
  find(column: string | undefined, cell: Scalar): Promise<Block>;
  write(write: Write): Promise<unknown>;
  explain(plan: Plan): Promise<Explanation>;
  /**
   * Asks about the `due` subscriptions, as their inputs are at the call, and forgets the `closed` ones. It is never
   * called again before it settles. A subscription whose result is unchanged may be left out of the answer.
   */
  round(due: readonly Watch[], closed: readonly Watch[]): Promise<Answer[]>;
  dispose(): void;
}

export function isSummary(read: Read): read is SummaryRead {
  return !['rows', 'first', 'iterate', 'changes'].includes(read.kind);
}
