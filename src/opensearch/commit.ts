import { messageOf, SluiceError } from '../schema/errors.js';
import type { Change, Outcome } from './bulk.js';
import { CONFLICT } from './errors.js';
import type { DocumentStore } from './store.js';

/** Whether a write failed only because another writer changed one of its rows after it was read. */
export function isConflict(error: unknown): boolean {
  return error instanceof SluiceError && (error.cause as Partial<Outcome> | undefined)?.status === CONFLICT;
}

/** One error for all the rows that failed. Its `cause` holds each row's own. */
function joined(errors: readonly SluiceError[]): SluiceError {
  const [first] = errors;
  if (errors.length === 1 || errors.every(isConflict)) return first;
  const message = `${errors.length} rows failed. The first: ${first.message}`;
  return new SluiceError(first.code, message, { cause: new AggregateError(errors) });
}

/** Makes all the changes or, as OpenSearch has no transactions, takes back those that it made. */
export async function commit(store: DocumentStore, changes: readonly Change[]): Promise<void> {
  if (changes.length === 0) return;
  const undo = new Map<Change, Change>();
  const failures = new Map<Change, SluiceError>();
  try {
    await store.apply(changes, undo, failures);
    if (failures.size > 0) throw joined([...failures.values()]);
    const clashes = await store.clashes([...undo.keys()]);
    if (clashes.size > 0) throw joined([...clashes.values()]);
  } catch (error) {
    await takeBack(store, [...undo.values()], error);
    throw error;
  }
}

export async function takeBack(
  store: DocumentStore,
  inverses: readonly Change[],
  reason: unknown,
): Promise<void> {
  try {
    const errors = await store.revert(inverses);
    if (errors.length > 0) throw joined(errors);
  } catch (cause) {
    const message = `${messageOf(reason)} Part of the write may remain, as it could not be taken back: ${messageOf(cause)}`;
    throw new SluiceError('BACKEND_FAILED', message, { cause });
  }
}
