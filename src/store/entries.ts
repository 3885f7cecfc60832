import { Subject } from 'rxjs';
import { after, type Awaitable, isPending } from './awaitable.js';
import type { Entry, Storage } from './backend.js';
import { Draft } from './draft.js';

/** It runs again after a conflict, so it may change only the draft, and may throw only before it has. */
type Apply<T> = (draft: Draft) => T;

export interface Hints {
  /** The step uses no slots but these. */
  readonly slots?: readonly string[];
  /**
   * The draft of the caller's last step on this key, which spares a read if nobody has changed the key since. Only a
   * swap shows that, so the step must be one that changes that draft.
   */
  readonly last?: Draft;
}

export const NO_SLOTS: Hints = { slots: [] };

interface Step {
  readonly apply: Apply<unknown>;
  readonly slots: Hints['slots'];
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
}

const EAGER_ATTEMPTS = 4;
const LONGEST_PAUSE = 50;

/** Atomic changes to single keys, by compare-and-swap. Changes that wait for the same key share one swap. */
export class Entries {
  /** Each draft that this process has stored. */
  readonly stored: Subject<Draft> = new Subject();
  private readonly storage: Storage;
  /** For each key that is being changed, the steps that come next. */
  private readonly waiting = new Map<string, Step[]>();
  /**
   * Where new entries start to count. A late step must not mistake a record for an earlier one with the same key, so
   * the back end refuses a start below the end of one that it has removed.
   */
  private floor = 0;

  constructor(storage: Storage) {
    this.storage = storage;
  }

  /** A failure is always a rejection. */
  change<T>(key: string, apply: Apply<T>, { slots, last }: Hints = {}): Awaitable<T> {
    const steps = this.waiting.get(key);
    if (steps) return new Promise((resolve, reject) => steps.push({ apply, slots, resolve, reject }));
    try {
      const outcome = last?.asStored
        ? this.attempt(key, last.asStored, apply, slots)
        : this.commit(key, apply, slots);
      if (isPending(outcome)) this.queueBehind(key, outcome);
      return outcome;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Whether a change to the key is under way in this process. */
  isChanging(key: string): boolean {
    return this.waiting.has(key);
  }

  private queueBehind(key: string, running: Promise<unknown>): void {
    const steps: Step[] = [];
    const next = (): void => {
      if (steps.length === 0) this.waiting.delete(key);
      else this.queueBehind(key, this.commitTogether(key, steps));
    };
    this.waiting.set(key, steps);
    running.then(next, next);
  }

  private async commitTogether(key: string, steps: readonly Step[]): Promise<void> {
    const only = steps.every((step) => step.slots) ? steps.flatMap((step) => step.slots!) : undefined;
    try {
      const replies = await this.commit(key, (draft) => steps.map((step) => replyTo(step, draft)), only);
      for (const reply of replies) reply();
    } catch (error) {
      for (const step of steps) step.reject(error);
    }
  }

  private commit<T>(key: string, apply: Apply<T>, only: Hints['slots'], conflicts?: number): Awaitable<T> {
    return after(this.storage.entry(key, only), (entry) => this.attempt(key, entry, apply, only, conflicts));
  }

  private attempt<T>(
    key: string,
    entry: Entry | undefined,
    apply: Apply<T>,
    only: Hints['slots'],
    conflicts: number = 0,
  ): Awaitable<T> {
    const draft = new Draft(key, entry, this.floor);
    const result = apply(draft);
    const swap = draft.toSwap();
    if (!swap) return result;
    this.raiseFloor(swap.endsAt ?? 0);
    return after(this.storage.swap(key, swap), (stamp) => {
      if (stamp === undefined) {
        return this.recover(key, entry, conflicts + 1).then(() =>
          this.commit(key, apply, only, conflicts + 1),
        );
      }
      if (!only) draft.storedAs(stamp);
      this.stored.next(draft);
      return result;
    });
  }

  private async recover(key: string, entry: Entry | undefined, conflicts: number): Promise<void> {
    if (!entry) this.raiseFloor(await this.storage.floor(key));
    if (conflicts < EAGER_ATTEMPTS) return;
    await new Promise((wake) => setTimeout(wake, Math.random() * Math.min(conflicts, LONGEST_PAUSE)));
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
