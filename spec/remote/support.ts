import type { Observable } from 'rxjs';
import { expect, onTestFinished, vi } from 'vitest';

/** Keeps all that an observable says until the test ends. */
export function record<T>(results$: Observable<T>) {
  const recording = { values: [] as T[], error: undefined as any, isComplete: false };
  const subscription = results$.subscribe({
    next: (value) => recording.values.push(value),
    error: (error) => (recording.error = error),
    complete: () => (recording.isComplete = true),
  });
  onTestFinished(() => subscription.unsubscribe());
  return recording;
}

export function eventually<T>(check: () => T): Promise<T> {
  return vi.waitFor(check, { timeout: 60_000, interval: 5 });
}

export function refusal(code: string, words: RegExp = /./) {
  return expect.objectContaining({ name: 'SluiceError', code, message: expect.stringMatching(words) });
}
