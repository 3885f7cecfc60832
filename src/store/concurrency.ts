const WIDTH = 128;
const LARGEST_GROUP = 1024;

/** Maps a limited number of items at a time. It rejects only once nothing is running. */
export async function mapInWaves<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const wave of waves(items)) {
    for (const outcome of await Promise.allSettled(wave.map(work))) {
      if (outcome.status === 'rejected') throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}

export function* waves<T>(items: readonly T[], width: number = WIDTH): Generator<T[]> {
  for (let start = 0; start < items.length; start += width) yield items.slice(start, start + width);
}

/** Serves calls in groups, one group at a time: those made while one is being served form the next. */
export function inGroups<T, R>(serve: (items: T[]) => Promise<R[] | void>): (item: T) => Promise<R> {
  let open: { items: T[]; results: Promise<R[] | void> } | undefined;
  let last: Promise<unknown> = Promise.resolve();
  return (item) => {
    if (!open || open.items.length === LARGEST_GROUP) {
      const items: T[] = [];
      const results = last.then(() => {
        if (open?.items === items) open = undefined;
        return serve(items);
      });
      open = { items, results };
      last = results.then(ignore, ignore);
    }
    const index = open.items.push(item) - 1;
    return open.results.then((results) => results?.[index] as R);
  };
}

function ignore(): void {}

export type Lock = <T>(key: string, work: () => Promise<T>) => Promise<T>;

/** Runs work on the same key one at a time, in the order of the calls. */
export function keyLock(): Lock {
  const tails = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const result = tails.get(key)?.then(work) ?? work();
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
