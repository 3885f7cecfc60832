import { setImmediate } from 'node:timers/promises';
import { fail, show, SluiceError } from '../schema/errors.js';
import { checkOptions } from '../schema/values.js';
import type { Change } from './bulk.js';
import { commitEach } from './commit.js';
import type { DocumentStore } from './store.js';

export interface LoadProgress {
  readonly loaded: number;
  readonly failed: number;
}

export interface LoadFailure<Row = unknown> {
  /** The row's place in the source. */
  readonly index: number;
  readonly row: Row;
  readonly error: SluiceError;
}

export interface LoadReport<Row = unknown> {
  readonly loaded: number;
  /** Every row that was not loaded, in order. */
  readonly failures: readonly LoadFailure<Row>[];
}

export interface LoadOptions {
  /** How many rows are sent at a time; 5,000 by default. */
  readonly batchSize?: number;
  /** Called after each batch. */
  readonly onProgress?: (progress: LoadProgress) => void;
}

/** What a load needs of its table. */
export interface LoadTarget {
  readonly store: DocumentStore;
  insertion(row: unknown, index: number): Change;
  /** Runs `work` in its turn among the table's writes. */
  inTurn<T>(work: () => Promise<T>): Promise<T>;
}

const ROWS_AT_A_STRETCH = 256;

/** The source is read no faster than the cluster takes its rows: one batch fills while one is in flight. */
export async function load<Row>(
  target: LoadTarget,
  rows: Iterable<Row> | AsyncIterable<Row>,
  options: LoadOptions,
): Promise<LoadReport<Row>> {
  const { batchSize = 5000, onProgress } = checkOptions(
    options,
    ['batchSize', 'onProgress'],
    'load()',
  ) as LoadOptions;
  if (!Number.isInteger(batchSize) || batchSize < 1)
    fail('INVALID_VALUE', `batchSize takes a whole number from 1 up, not ${show(batchSize)}.`);
  if (typeof rows !== 'object' || rows === null || !(Symbol.iterator in rows || Symbol.asyncIterator in rows))
    fail('INVALID_VALUE', `load takes an iterable or async iterable of rows, not ${show(rows)}.`);
  const { store } = target;
  const failures: LoadFailure<Row>[] = [];
  let loaded = 0;
  let batch = { start: 0, rows: [] as Row[], changes: [] as Change[] };
  let inFlight: Promise<void> = Promise.resolve();

  const sendBatch = async ({ start, rows: sent, changes }: typeof batch): Promise<void> => {
    const failed = await target
      .inTurn(() => commitEach(store, changes))
      .catch((cause: SluiceError) => {
        fail(
          cause.code,
          `The load stopped at row ${start}, after ${loaded} rows were loaded. ${cause.message}`,
          { cause },
        );
      });
    for (const [{ index }, error] of failed)
      failures.push({ index: index!, row: sent[index! - start], error });
    loaded += changes.length - failed.size;
    onProgress?.({ loaded, failed: failures.length });
  };
  const flush = async (): Promise<void> => {
    await inFlight;
    inFlight = sendBatch(batch);
    // Its failure is raised where it is next awaited, and must not count as unhandled until then.
    inFlight.catch(() => {});
    batch = { start: batch.start + batch.rows.length, rows: [], changes: [] };
  };

  try {
    for await (const row of rows) {
      const index = batch.start + batch.rows.push(row) - 1;
      try {
        batch.changes.push(target.insertion(row, index));
      } catch (error) {
        if (!(error instanceof SluiceError)) throw error;
        failures.push({ index, row, error });
      }
      if (batch.rows.length === batchSize) await flush();
      // A source that never waits would keep the batch in flight from being sent, and the process from other work.
      else if (index % ROWS_AT_A_STRETCH === 0) await setImmediate();
    }
    if (batch.rows.length > 0) await flush();
  } finally {
    await inFlight;
  }
  return { loaded, failures: failures.sort((a, b) => a.index - b.index) };
}
