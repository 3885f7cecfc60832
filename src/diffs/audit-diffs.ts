import { audit, defer, filter, map, type MonoTypeOperatorFunction, type ObservableInput, tap } from 'rxjs';
import type { Diff } from '../query/results.js';
import { fail, show } from '../schema/errors.js';
import { LocalDiff } from './local-diff.js';

function checked(diff: unknown): LocalDiff {
  if (diff instanceof LocalDiff) return diff;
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
      let first: LocalDiff | undefined;
      return diffs$.pipe(
        tap((diff) => {
          // A reset makes all before it void.
          if (!first || diff.reset) first = checked(diff);
        }),
        audit(durationSelector),
        map((last) => {
          const from = first!;
          first = undefined;
          return (from === checked(last) ? last : LocalDiff.between(from, checked(last))) as D | undefined;
        }),
        filter((diff) => diff !== undefined),
      );
    });
}
