import { audit, defer, filter, map, type MonoTypeOperatorFunction, type ObservableInput, tap } from 'rxjs';
import type { Diff } from '../query/results.js';
import { fail, show } from '../schema/errors.js';

/** The diffs of every back end can merge a run from one subscription into its net effect, if it has one. */
interface Mergeable {
  until(last: Mergeable): unknown;
}

function checked(diff: unknown): Mergeable {
  if (typeof (diff as Partial<Mergeable> | null)?.until === 'function') return diff as Mergeable;
  return fail('INVALID_VALUE', `auditDiffs takes the diffs of changes$() as they come, not ${show(diff)}.`);
}

/**
 * `audit` for diffs: it merges those that it holds back into their net effect, and emits nothing if there is none.
 *
 * @example
 * query.changes$().pipe(auditDiffs(() => animationFrames())).subscribe(paint);
 */
export function auditDiffs<D extends Diff<any, any>>(
  durationSelector: (diff: D) => ObservableInput<unknown>,
): MonoTypeOperatorFunction<D> {
  return (diffs$) =>
    defer(() => {
      let first: Mergeable | undefined;
      return diffs$.pipe(
        tap((diff) => {
          // A reset makes all before it void.
          if (!first || diff.reset) first = checked(diff);
        }),
        audit(durationSelector),
        map((last) => {
          const from = first!;
          first = undefined;
          return (from === checked(last) ? last : from.until(checked(last))) as D | undefined;
        }),
        filter((diff) => diff !== undefined),
      );
    });
}
