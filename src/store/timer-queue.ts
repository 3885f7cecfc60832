import type { Host, JobQueue, Storage } from './backend.js';
import { mapInWaves, type Timer, unref } from './concurrency.js';

/** The job queue of the embedded back ends. It holds nothing that the dirty keys do not, so it needs no storage. */
export function timerQueue({ report }: Host): Storage['queue'] {
  return async (delay, run): Promise<JobQueue> => {
    const waiting = new Set<string>();
    let timer: Timer | undefined;

    const take = (): string[] => {
      const keys = [...waiting];
      clearTimeout(timer);
      waiting.clear();
      return keys;
    };
    const clear = async (): Promise<void> => void take();

    return {
      async add(key) {
        if (!run) return;
        // Jobs run together, so that those which touch the same referrer share its write.
        if (waiting.size === 0)
          timer = unref(setTimeout(() => void mapInWaves(take(), run).catch(report), delay));
        waiting.add(key);
      },
      clear,
      close: clear,
    };
  };
}
