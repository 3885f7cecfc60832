import { allOf, type Awaitable } from './awaitable.js';

const WIDTH = 128;

/** Maps a limited number of items at a time. It rejects only once nothing is running. */
export async function mapInWaves<T, R>(items: readonly T[], work: (item: T) => Awaitable<R>): Promise<R[]> {
  if (items.length <= WIDTH) return allOf(items.map(work));
  const results: R[] = [];
  for (const wave of waves(items)) results.push(...(await allOf(wave.map(work))));
  return results;
}

export function* waves<T>(items: readonly T[], width: number = WIDTH): Generator<T[]> {
  for (let start = 0; start < items.length; start += width) yield items.slice(start, start + width);
}

export type Lock = <T>(key: string, work: () => Promise<T>) => Promise<T>;

/** Runs work on the same key one at a time, in the order of the calls, and never within the call. */
export function keyLock(): Lock {
  const tails = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const result = (tails.get(key) ?? Promise.resolve()).then(work);
    const release = (): boolean => tails.get(key) === tail && tails.delete(key);
    const tail: Promise<unknown> = result.then(release, release);
    tails.set(key, tail);
    return result;
  };
}

/** Promises that someone will want to wait out. */
export class InFlight {
  private readonly promises = new Set<Promise<unknown>>();

  add<T>(promise: Promise<T>): Promise<T> {
    const forget = (): boolean => this.promises.delete(promise);
    this.promises.add(promise);
    promise.then(forget, forget);
    return promise;
  }

  /** Waits for those added so far. */
  async current(): Promise<void> {
    await Promise.allSettled(this.promises);
  }

  /** Also waits for those added meanwhile. */
  async drained(): Promise<void> {
    while (this.promises.size > 0) await this.current();
  }
}

export type Timer = ReturnType<typeof setTimeout>;

/** Lets Node exit while the timer is pending. In a browser a timer is a number. */
export function unref(timer: Timer): Timer {
  timer.unref?.();
  return timer;
}
