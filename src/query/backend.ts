import type { Observable } from 'rxjs';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import type { Plan } from './plan.js';
import type { Read } from './reads.js';
import type { Explanation } from './results.js';

/** Rows and patches are as the caller gave them; the back end validates them. */
export type Write =
  | { readonly op: 'insert' | 'upsert'; readonly row: unknown }
  | { readonly op: 'insertMany' | 'upsertMany' | 'replaceAll'; readonly rows: Iterable<unknown> }
  | { readonly op: 'update'; readonly plan: Plan; readonly patch: unknown }
  | { readonly op: 'delete'; readonly plan: Plan }
  | { readonly op: 'updateBy'; readonly column: string; readonly cell: Scalar; readonly patch: unknown }
  | { readonly op: 'deleteBy'; readonly column: string; readonly cell: Scalar }
  | { readonly op: 'createUniqueIndex'; readonly column: string }
  | { readonly op: 'clear' };

/** What runs queries. A local back end answers `read`, `find` and `write` at once; a remote one with promises. */
export interface Backend {
  readonly fields: Fields;
  read(plan: Plan, read: Read): unknown;
  watch(plan: Plan, read: Read): Observable<unknown>;
  /** The row with this cell in a unique column or, without a column, with this key. */
  find(column: string | undefined, cell: Scalar): unknown;
  write(write: Write): unknown;
  transaction<T>(work: () => T): T;
  explain(plan: Plan): Explanation | Promise<Explanation>;
  dispose(): void;
}

/** Whether a table answers one-off reads and writes at once or with promises. */
export type Mode = 'sync' | 'async';
export type Answer<M extends Mode, T> = M extends 'async' ? Promise<T> : T;
