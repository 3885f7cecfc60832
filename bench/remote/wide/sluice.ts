import { combine } from 'rx-sluice';
import { BehaviorSubject, firstValueFrom, ReplaySubject, skip } from 'rxjs';
import type { Item } from '../../wide/rows.js';
import { type Contender, WIDTH } from './contender.js';
import { type Items, outputOf } from './outputs.js';

/** `open` gives another handle on the same rows. */
export async function sluice<T extends Items>(
  open: () => Promise<T>,
  size: number,
  load: (items: T, rows: Item[]) => Promise<unknown> = (items, rows) => items.insertMany(rows),
): Promise<Contender> {
  const items = await open();
  return {
    calls: {
      connect: async () => (await open()).dispose(),
      get: (id) => items.get(id),
      findBy: (email) => items.findBy('email', email),
      insert: (row) => items.insert(row),
      upsert: (row) => items.upsert(row),
      updateBy: (id, score) => items.updateBy('id', id, { score }),
      deleteBy: (id) => items.deleteBy('id', id),
      insertMany: (rows) => items.insertMany(rows),
      upsertMany: (rows) => items.upsertMany(rows),
      updateMany: (tier, bonus) => items.updateMany({ tier }, { bonus }),
      deleteMany: (tier) => items.deleteMany({ tier }),
      load: (rows) => load(items, rows),
      replaceAll: (rows) => items.replaceAll(rows),
      clear: () => items.clear(),
    },
    read: (name, low) => outputOf(name).once!(items.range('score', [low, low + WIDTH]), size, items),
    async watch(name, low) {
      const slider = new BehaviorSubject([low, low + WIDTH]);
      const shown = items.range('score', slider);
      const steps = new ReplaySubject<{ result: unknown }>(1);
      // The total changes with each move, and so marks the end of one that leaves the output as it was.
      const subscription = combine({
        result: outputOf(name).live!(shown, size),
        total: shown.sum$('id'),
      }).subscribe(steps);
      const latest = async (): Promise<unknown> => (await firstValueFrom(steps)).result;
      return {
        first: await latest(),
        async drag(to) {
          const next = firstValueFrom(steps.pipe(skip(1)));
          slider.next([to, to + WIDTH]);
          return (await next).result;
        },
        update: (id, score) => items.updateBy('id', id, { score }).then(latest),
        stop: () => subscription.unsubscribe(),
      };
    },
  };
}
