import { Subject } from 'rxjs';
import type { Storage } from './backend.js';
import { Draft } from './draft.js';

interface Step {
  readonly apply: (draft: Draft) => unknown;
  readonly slots: readonly string[] | undefined;
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
}

const EAGER_ATTEMPTS = 4;
const LONGEST_PAUSE = 50;

/** Stamps that no other process makes. */
export function stamps(): () => string {
  const origin = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  let count = 0;
  return () => `${origin}.${(count++).toString(36)}`;
}

/** Atomic changes to single keys, by compare-and-swap. Changes that wait for the same key share one swap. */
export class Entries {
  /** Each draft that this process has stored. */
  readonly stored: Subject<Draft> = new Subject();
  private readonly storage: Storage;
  private readonly waiting = new Map<string, Step[]>();
  private readonly nextStamp = stamps();
  /**
   * Where new entries start to count. A late step must not mistake a record for an earlier one with the same key, so
   * the back end refuses a start below the end of one that it has removed.
   */
  private floor = 0;

  constructor(storage: Storage) {
    this.storage = storage;
  }

  /**
   * `apply` runs again after a conflict, so it may change only the draft, and may throw only before it has.
   * With `slots`, it promises to use no others.
   */
  change<T>(key: string, apply: (draft: Draft) => T, slots?: readonly string[]): Promise<T> {
    return new Promise((resolve, reject) => {
      const steps = this.waiting.get(key);
      if (steps) steps.push({ apply, slots, resolve, reject });
      else void this.drain(key, [{ apply, slots, resolve, reject }]);
    });
  }

  /** Whether a change to the key is under way in this process. */
  isChanging(key: string): boolean {
    return this.waiting.has(key);
  }

  private async drain(key: string, queue: Step[]): Promise<void> {
    this.waiting.set(key, queue);
    while (queue.length > 0) {
      const steps = queue.splice(0);
      try {
        await this.commit(key, steps);
      } catch (error) {
        for (const step of steps) step.reject(error);
      }
    }
    this.waiting.delete(key);
  }

  private async commit(key: string, steps: readonly Step[]): Promise<void> {
    const only = steps.every((step) => step.slots) ? steps.flatMap((step) => step.slots!) : undefined;
    for (let attempt = 1; ; attempt++) {
      const entry = await this.storage.entry(key, only);
      const draft = new Draft(key, entry, this.floor);
      const replies = steps.map((step) => replyTo(step, draft));
      const swap = draft.toSwap(this.nextStamp());
      this.raiseFloor(swap?.endsAt ?? 0);
      if (!swap || (await this.storage.swap(key, swap))) {
        if (swap) this.stored.next(draft);
        return replies.forEach((reply) => reply());
      }
      if (!entry) this.raiseFloor(await this.storage.floor(key));
      if (attempt >= EAGER_ATTEMPTS) {
        await new Promise((wake) => setTimeout(wake, Math.random() * Math.min(attempt, LONGEST_PAUSE)));
      }
    }
  }

  private raiseFloor(floor: number): void {
    this.floor = Math.max(this.floor, floor);
  }
}

/** Applies the step, and holds back its outcome until the draft is stored. */
function replyTo(step: Step, draft: Draft): () => void {
  try {
    const result = step.apply(draft);
    return () => step.resolve(result as never);
  } catch (error) {
    return () => step.reject(error);
  }
}
