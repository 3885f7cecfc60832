import { batch, column, combine, defineIndex, transaction, union } from 'rx-sluice';
import { BehaviorSubject, firstValueFrom, Subject } from 'rxjs';
import { expect, it } from 'vitest';
import { eventually, record, refusal } from './support.js';

export const fruitSchema = {
  id: column.number({ key: true }),
  name: column.text(),
  price: column.number(),
  colour: column.category(),
};

export const FRUIT = [
  { id: 1, name: 'Lime', price: 3, colour: 'green' },
  { id: 2, name: 'Plum', price: 5, colour: 'purple' },
  { id: 3, name: 'Pear', price: 8, colour: 'green' },
];

/** What every remote table does. `open` gives one that holds `FRUIT`. */
export function contract(open: () => Promise<any>): void {
  it('skips to the latest input of a fast drag', async () => {
    const most = new BehaviorSubject({ lte: 0 });
    const counts = record((await open()).range('price', most).count$());
    await eventually(() => expect(counts.values).toEqual([0]));
    most.next({ lte: 3 });
    await Promise.resolve();
    // The first of these is now in flight, or about to be.
    for (const lte of [4, 5, 6, 7, 8]) most.next({ lte });
    await eventually(() => expect(counts.values.at(-1)).toBe(3));
    expect(counts.values).not.toContain(2);
  });

  it('makes one step of a batch, for all the results that it changes', async () => {
    const fruit = await open();
    const [price, colour] = [new BehaviorSubject([0, 9]), new BehaviorSubject<string | null>(null)];
    const shown = fruit.range('price', price).category('colour', colour);
    const steps = record(combine({ count: shown.count$(), sum: shown.sum$('price') }));
    await eventually(() => expect(steps.values).toHaveLength(1));
    batch(() => {
      price.next([4, 9]);
      colour.next('green');
    });
    await eventually(() => expect(steps.values).toHaveLength(2));
    await fruit.insert({ id: 4, name: 'Kiwi', price: 4, colour: 'green' });
    expect(steps.values).toEqual([
      { count: 3, sum: 16 },
      { count: 1, sum: 8 },
      { count: 2, sum: 12 },
    ]);
  });

  it('keeps the order of calls that are not awaited', async () => {
    const fruit = await open();
    const calls = [fruit.count(), fruit.deleteBy('id', 1), fruit.count(), fruit.clear(), fruit.count()];
    expect(await Promise.all(calls)).toEqual([3, 1, 2, undefined, 0]);
  });

  it('waits for an input, and fails only the subscribers of one that is invalid', async () => {
    const fruit = await open();
    const price = new Subject<unknown>();
    const [some, all] = [record(fruit.range('price', price).count$()), record(fruit.count$())];
    await eventually(() => expect(all.values).toEqual([3]));
    expect(some.values).toEqual([]);
    await expect(fruit.range('price', price).count()).rejects.toEqual(refusal('INPUT_PENDING', /price/));
    price.next(['cheap', 4]);
    expect([some.error, all.error, price.observed]).toEqual([
      refusal('INVALID_VALUE', /price/),
      undefined,
      false,
    ]);
  });

  it('keeps the codes of errors, and all of a write out if a part fails', async () => {
    const fruit = await open();
    const kiwi = { id: 4, name: 'Kiwi', price: 4, colour: 'green' };
    await expect(fruit.insertMany([kiwi, FRUIT[1]])).rejects.toEqual(refusal('DUPLICATE_KEY', /"id".* 2 /));
    await expect(fruit.insertMany([kiwi, { ...kiwi, id: 5, price: 'tbd' }])).rejects.toEqual(
      refusal('INVALID_VALUE', /Row 1.*price/),
    );
    await expect(fruit.text('name', ' ').delete()).rejects.toEqual(refusal('PREDICATE_OFF'));
    await expect(fruit.findBy('price', 3)).rejects.toEqual(refusal('NOT_UNIQUE'));
    await expect(firstValueFrom(fruit.histogram$('price', { step: 1e-9 }))).rejects.toEqual(
      refusal('LIMIT_EXCEEDED'),
    );
    expect(await fruit.toArray()).toEqual(FRUIT);
  });

  it('refuses by name what cannot leave this thread, even while it is off', async () => {
    const fruit = await open();
    const create = () => ({ add() {}, remove() {}, search: () => [] });
    const index = defineIndex({ name: 'sounds-like', columns: ['name'], create });
    const off = new BehaviorSubject(null);
    const refused = [
      [fruit.filter(() => true), /filter/],
      [union(fruit.where({ id: 1 }), fruit.filter(off)), /filter/],
      [fruit.match(index, 'lime'), /sounds-like/],
      [fruit.match(index, off), /sounds-like/],
    ];
    for (const [query, name] of refused) {
      await expect(query.count()).rejects.toEqual(refusal('UNSUPPORTED', name));
      await expect(query.delete()).rejects.toEqual(refusal('UNSUPPORTED', name));
      await expect(firstValueFrom(query.count$())).rejects.toEqual(refusal('UNSUPPORTED', name));
    }
    expect(() => [...fruit]).toThrow(/toArray/);
    expect(() => fruit.transaction(() => {})).toThrow(/transaction/);
    await expect(transaction(() => [fruit.clear()])[0]).rejects.toEqual(
      refusal('UNSUPPORTED', /transaction/),
    );
    expect(await fruit.count()).toBe(3);
  });

  it('opens a saved view', async () => {
    const fruit = await open();
    const saved = JSON.stringify(fruit.text('name', 'p').orderBy('price', 'desc').limit(1));
    expect(await fruit.fromJSON(saved).toArray()).toEqual([FRUIT[2]]);
  });

  it('completes its results when disposed, and then refuses calls', async () => {
    const fruit = await open();
    const price = new BehaviorSubject([0, 9]);
    const counts = record(fruit.range('price', price).count$());
    const pending = fruit.count();
    fruit.dispose();
    expect([counts.isComplete, price.observed, await pending]).toEqual([true, false, 3]);
    await expect(fruit.count()).rejects.toEqual(refusal('DISPOSED'));
    await expect(fruit.clear()).rejects.toEqual(refusal('DISPOSED'));
  });
}
