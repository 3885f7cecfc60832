import { setImmediate as idle } from 'node:timers/promises';
import type { StoreBackend, Swap } from 'rx-sluice/store';
import type { Scenario } from './scenarios.js';

interface Step {
  process: number;
  run(): Promise<void>;
}

/** Holds each process's calls to a back end, and lets them through one at a time in a given order. */
export class Stepper {
  isHolding = false;
  /** How many steps each process has taken. */
  readonly taken = [0, 0, 0];
  readonly crashed = new Set<number>();
  private waiting: Step[] = [];

  /** `onWrite` is called at the step that stores a record's data. */
  gate(backend: StoreBackend, process: number, onWrite: (key: string) => void): StoreBackend {
    const hold = async <T>(call: () => T | Promise<T>) =>
      this.isHolding
        ? new Promise<T>((resolve) => this.waiting.push({ process, run: async () => resolve(await call()) }))
        : call();
    return {
      async open(host) {
        const storage = await backend.open(host);
        const swap = async (key: string, change: Swap) => {
          const stamp = await storage.swap(key, change);
          if (stamp && change.collection) onWrite(key);
          return stamp;
        };
        return {
          ...storage,
          entry: (key, only) =>
            hold(async () => {
              const entry = await storage.entry(key);
              if (!entry) return undefined;
              const asked = [...entry.slots.keys()].filter((target) => only?.includes(target) ?? true);
              return { ...entry, slots: new Map(asked.map((target) => [target, entry.slots.get(target)!])) };
            }),
          // As on a cluster, the keys of one read are not read at one moment.
          heads: (keys) => Promise.all(keys.map((key) => hold(async () => (await storage.heads([key]))[0]))),
          floor: (key) => hold(() => storage.floor(key)),
          referrers: (key) => hold(() => storage.referrers(key)),
          dirtyKeys: () => hold(() => storage.dirtyKeys()),
          swap: (key, change) => hold(() => swap(key, change)),
        };
      },
    };
  }

  /** Steps until every process has finished or crashed. Process 0 crashes in place of its step `crashAt`. */
  async run(
    processes: Promise<void>[],
    schedule: Scenario['schedule'],
    crashAt: number,
    check: () => Promise<void>,
  ) {
    const ended = new Set<number>();
    const outcomes = processes.map((process, i) => process.finally(() => ended.add(i)));
    outcomes.forEach((outcome) => outcome.catch(() => {}));
    let [turns, owner, stepsLeft] = [0, 0, 0];

    for (;;) {
      await idle();
      if (this.taken[0] === crashAt && !ended.has(0)) this.crashed.add(0);
      this.waiting = this.waiting.filter(({ process }) => !this.crashed.has(process));
      if (this.waiting.length === 0) {
        if (processes.every((_, i) => ended.has(i) || this.crashed.has(i))) break;
        continue;
      }
      let next = stepsLeft-- > 0 ? this.waiting.findIndex(({ process }) => process === owner) : -1;
      if (next < 0) {
        const [choice, length] = schedule[turns++ % schedule.length];
        next = choice % this.waiting.length;
        [owner, stepsLeft] = [this.waiting[next].process, length - 1];
      }
      if (++this.taken[owner] > 10_000) throw new Error('The processes make no progress');
      await this.waiting.splice(next, 1)[0].run();
      await check();
    }
    this.isHolding = false;
    await Promise.all(outcomes.filter((_, i) => !this.crashed.has(i)));
  }
}
