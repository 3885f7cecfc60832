import { column } from 'rx-sluice';
import { openSearchTable } from 'rx-sluice/opensearch';
import { BehaviorSubject, Subject } from 'rxjs';
import { expect, it } from 'vitest';
import { FRUIT, fruitSchema } from '../remote/contract.js';
import { eventually, record, refusal } from '../remote/support.js';
import type { Site } from './site.js';

const basketSchema = { id: column.category({ key: true }), fruit: column.tags() };
const BASKETS = [
  { id: 3, fruit: [1, 2] },
  { id: '5', fruit: [2] },
  { id: 'eight', fruit: ['1', 3] },
];

export function related(site: Site): void {
  async function open() {
    const refresh = new Subject<void>();
    const { table: fruit, client, index } = await site.open(fruitSchema, { refresh });
    const { table: baskets } = await site.open(basketSchema);
    await Promise.all([fruit.insertMany(FRUIT), baskets.insertMany(BASKETS)]);
    return { fruit, baskets, refresh, other: await openSearchTable(client, index, fruitSchema) };
  }

  it("follows the inputs, writes and refreshes of another index's query", async () => {
    const { fruit, baskets, refresh, other } = await open();
    const colour = new BehaviorSubject<string | null>('green');
    const counts = record(baskets.related('fruit', fruit.category('colour', colour)).count$());
    const steps: (() => unknown)[] = [
      () => fruit.deleteBy('id', 3),
      () => colour.next('purple'),
      () => other.deleteBy('id', 2).then(() => refresh.next()),
      () => colour.next(null),
    ];
    for (const [done, step] of steps.entries()) {
      await eventually(() => expect(counts.values).toHaveLength(done + 1));
      await step();
    }
    await eventually(() => expect(counts.values).toEqual([2, 1, 2, 0, 3]));
    baskets.dispose();
    expect(refresh.observed).toBe(false);
  });

  it('matches keys by their type', async () => {
    const { fruit, baskets } = await open();
    expect(await fruit.related('price', baskets).toArray()).toEqual([FRUIT[0]]);
  });

  it('lets a saved view follow only the relations that the caller names', async () => {
    const { fruit } = await open();
    const saved = JSON.stringify(fruit.related('price', fruit.where({ colour: 'green' })));
    expect(() => fruit.fromJSON(saved)).toThrow(/"price".*related/);
    expect(await fruit.fromJSON(saved, { related: { price: fruit } }).toArray()).toEqual([FRUIT[0]]);
  });

  it('keeps the order of writes that two tables make through each other', async () => {
    const { fruit, baskets } = await open();
    const deleted = [
      fruit.related('price', baskets.where({ id: 3 })).delete(),
      baskets.related('fruit', fruit.where({ colour: 'green' })).delete(),
    ];
    expect(await Promise.all(deleted)).toEqual([1, 1]);
    fruit.dispose();
    await expect(baskets.related('fruit', fruit).count()).rejects.toEqual(refusal('DISPOSED'));
  });
}
