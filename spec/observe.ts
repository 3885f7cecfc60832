import type { Observable, Subscription } from 'rxjs';
import { column, type Diff, fromRows, SluiceError } from 'rx-sluice';
import { expect } from 'vitest';

export interface Recording<T> {
  values: T[];
  error?: any;
  isComplete: boolean;
  subscription: Subscription;
}

export function record<T>(results: Observable<T>): Recording<T> {
  const recording = { values: [], isComplete: false } as unknown as Recording<T>;
  recording.subscription = results.subscribe({
    next: (value) => recording.values.push(value),
    error: (error) => (recording.error = error),
    complete: () => (recording.isComplete = true),
  });
  return recording;
}

/** Expects a `SluiceError` with this code, whose message has each of `mentions`. */
export function expectRefusal(work: () => unknown, code: string, ...mentions: string[]): void {
  let error: any;
  try {
    work();
  } catch (thrown) {
    error = thrown;
  }
  expect(error, `${code} from ${work.toString()}`).toBeInstanceOf(SluiceError);
  expect([error.name, error.code], error.message).toEqual(['SluiceError', code]);
  for (const mention of mentions) expect(error.message).toContain(mention);
}

/** A table from `{ key: value }`. */
export function numbers(values: Record<string, number | null>) {
  return fromRows(
    { id: column.string({ key: true }), n: column.number({ nullable: true }) },
    Object.entries(values).map(([id, n]) => ({ id, n })),
  );
}

/** The ids of some rows, run together: `'abc'`. */
export function ids(rows: Iterable<{ id: unknown }>): string {
  return Array.from(rows, ({ id }) => id).join('');
}

/** A diff in short: `'+ab -c ~d'`. */
export function brief({ added, removed, updated }: Diff<any, any>): string {
  return Object.entries({ '+': added, '-': removed, '~': updated })
    .filter(([, rows]) => rows.size > 0)
    .map(([sign, rows]) => sign + [...rows.keys()].join(''))
    .join(' ');
}

/** Bytes in use, on the heap and in typed arrays, after garbage collection. */
export async function memoryInUse(): Promise<number> {
  // Buffers are freed in the background, and a weak reference holds its target until the task ends.
  for (let round = 0; round < 3; round++) {
    gc!();
    await new Promise((resolve) => setTimeout(resolve));
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
