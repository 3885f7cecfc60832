import { messageOf, SluiceError } from '../schema/errors.js';
import type { Change, Outcome } from './bulk.js';
import { pathOf } from './documents.js';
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
  const undo = new Map<Change, Change>();
  const failures = new Map<Change, SluiceError>();
  await orTakeBack(store, undo, async () => {
    await store.apply(changes, undo, failures);
    if (failures.size > 0) throw joined([...failures.values()]);
    const clashes = await store.clashes([...undo.keys()]);
    if (clashes.size > 0) throw joined([...clashes.values()]);
  });
}

/** Leaves out the changes that repeat a unique value of an earlier one, so that the first of them can stand. */
function withoutRepeats(
  store: DocumentStore,
  changes: readonly Change[],
  failures: Map<Change, SluiceError>,
): readonly Change[] {
  return store.unique.reduce((kept, field) => {
    const seen = new Set<unknown>();
    return kept.filter((change) => {
      const term = change.after![pathOf(field)];
      if (term === null || seen.size < seen.add(term).size) return true;
      failures.set(change, store.duplicate(field, change));
      return false;
    });
  }, changes);
}

/** Makes those of the insertions that can be made, and gives the errors of the others. If it throws, it keeps none. */
export async function commitEach(
  store: DocumentStore,
  changes: readonly Change[],
): Promise<Map<Change, SluiceError>> {
  const undo = new Map<Change, Change>();
  const failures = new Map<Change, SluiceError>();
  const clashes = await orTakeBack(store, undo, async () => {
    // Refreshing slows a load, so it waits for the end unless unique values have to be searched for.
    await store.apply(withoutRepeats(store, changes, failures), undo, failures, store.unique.length > 0);
    return store.clashes([...undo.keys()]);
  });
  const inverses = Array.from(clashes.keys(), (change) => undo.get(change)!);
  await takeBack(store, inverses, clashes.values().next().value);
  return new Map([...failures, ...clashes]);
}

async function orTakeBack<T>(
  store: DocumentStore,
  undo: Map<Change, Change>,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    await takeBack(store, [...undo.values()], error);
    throw error;
  }
}

async function takeBack(store: DocumentStore, inverses: readonly Change[], reason: unknown): Promise<void> {
  try {
    const errors = await store.revert(inverses);
    if (errors.length > 0) throw joined(errors);
  } catch (cause) {
    const message = `${messageOf(reason)} Part of the write may remain, as it could not be taken back: ${messageOf(cause)}`;
    throw new SluiceError('BACKEND_FAILED', message, { cause });
  }
}
