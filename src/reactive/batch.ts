import { fail, show } from '../schema/errors.js';
import { hold } from './scheduler.js';

/** Makes an async function a compile error. */
export type Synchronous<T> = () => T &
  (T extends PromiseLike<unknown> ? (0 extends 1 & T ? T : never) : unknown);

let undoLog: (() => void)[] | undefined;

/**
 * Makes one step of all the input emissions and writes in `work`, on any local tables.
 *
 * @example
 * batch(() => {
 *   delay$.next([0, 60]);
 *   origin$.next('ORD');
 * }); // each output emits at most once, here
 */
export function batch<T>(work: Synchronous<T>): T {
  return hold(() => runSynchronously(work));
}

/** A `batch` whose writes are all undone if `work` throws. Input emissions are not writes, and stand. */
export function transaction<T>(work: Synchronous<T>): T {
  return atomically(() => runSynchronously(work));
}

/** `transaction` for Sluice's own functions, which need no checking. */
export function atomically<T>(work: () => T): T {
  return hold(() => {
    const outer = undoLog;
    const log = (undoLog = outer ?? []);
    const savepoint = log.length;
    try {
      return work();
    } catch (error) {
      while (log.length > savepoint) log.pop()!();
      throw error;
    } finally {
      undoLog = outer;
    }
  });
}

/** Tells the open transaction, if any, how to undo a write. */
export function onRollback(undo: () => void): void {
  undoLog?.push(undo);
}

export function inTransaction(): boolean {
  return undoLog !== undefined;
}

function runSynchronously<T>(work: () => T): T {
  if (typeof work !== 'function') fail('INVALID_VALUE', `Expected a function, got ${show(work)}.`);
  if (work.constructor.name !== 'AsyncFunction') {
    const result = work();
    if (typeof (result as PromiseLike<unknown> | undefined)?.then !== 'function') return result;
  }
  return fail('ASYNC_CALLBACK', 'A batch or transaction cannot span an await. Await first, then write.');
}
