import assert from 'node:assert';
import { once } from 'node:events';
import { column, fromRows } from 'rx-sluice';
import { connectTable, exposeTable } from 'rx-sluice/worker';
import { BehaviorSubject } from 'rxjs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { contract, FRUIT, fruitSchema } from '../remote/contract.js';
import { eventually, record, refusal } from '../remote/support.js';
import { Replay } from '../replay.js';
import { bookColumns, BOOKS, looseRows, mixedColumns, mixedRows, Money, priceColumns } from './columns.js';
import { startThread } from './thread.js';

const FRUIT_TABLE = `
  const { number, text, category } = column;
  const schema = { id: number({ key: true }), name: text(), price: number(), colour: category() };
  const fruit = fromRows(schema, ${JSON.stringify(FRUIT)});
`;

const startFruit = (then = '') => startThread(`${FRUIT_TABLE} exposeTable(fruit); ${then}`);

describe('a remote table', () => contract(async () => connectTable(await startFruit())));

describe('connecting', () => {
  it('waits for a worker that loads its data first, and listens for messages of its own', async () => {
    const worker = await startThread(`${FRUIT_TABLE}
      parentPort.on('message', (message) => message === 'loaded' && exposeTable(fruit));
    `);
    const connecting = connectTable(worker);
    worker.postMessage('loaded');
    expect(await (await connecting).count()).toBe(3);
  });

  it('finds a worker that was ready long before, more than once', async () => {
    const worker = await startFruit();
    await once(worker, 'message');
    const [first, second] = [await connectTable(worker), await connectTable(worker)];
    const counts = record(second.count$());
    await eventually(() => expect(counts.values).toEqual([3]));
    await first.deleteBy('id', 1);
    first.dispose();
    await eventually(() => expect(counts.values).toEqual([3, 2]));
  });

  it("goes by the worker's key, whatever the schema says", async () => {
    const fruit = await connectTable(await startFruit(), { ...fruitSchema, id: column.number() });
    const diffs = record(fruit.changes$());
    await eventually(() => expect(diffs.values).toHaveLength(1));
    expect([...diffs.values[0].added.keys()]).toEqual([1, 2, 3]);
  });

  it('refuses a relation to the table of another worker', async () => {
    const [fruit, other] = [await connectTable(await startFruit()), await connectTable(await startFruit())];
    await expect(fruit.related('price', other).count()).rejects.toEqual(
      refusal('UNSUPPORTED', /related\("price"\)/),
    );
  });

  it('refuses what is no worker, and a table outside one', async () => {
    await expect(connectTable({} as never)).rejects.toEqual(refusal('INVALID_VALUE', /Worker/));
    const local = fromRows({ id: column.number() }, []);
    expect(() => exposeTable(local.limit(1) as never)).toThrow(/whole table/);
    expect(() => exposeTable(local)).toThrow(/inside a Web Worker/);
  });
});

describe('a worker that dies', () => {
  it.each([
    ['is terminated', undefined, /exited/],
    ['exits', 'process.exit(3)', /code 3/],
    ['throws', 'throw new Error("Out of luck")', /Out of luck/],
  ])('because it %s fails its subscribers and every call', async (_, ending, words) => {
    const worker = await startFruit(`parentPort.on('message', (data) => {
      if (data !== 'hang') return;
      ${ending ?? 'for (;;);'}
    });`);
    const fruit = await connectTable(worker);
    const counts = record(fruit.count$());
    await eventually(() => expect(counts.values).toEqual([3]));
    worker.postMessage('hang');
    const failure = refusal('BACKEND_FAILED', words);
    const calls = async () => {
      for (;;) await fruit.count();
    };
    const pending = expect(calls()).rejects.toEqual(failure);
    if (!ending) await worker.terminate();
    await pending;
    expect([counts.error, record(fruit.count$()).error]).toEqual([failure, failure]);
    await expect(fruit.clear()).rejects.toEqual(failure);
  });

  it('before it exposes a table fails the connection', async () => {
    const worker = await startThread('throw new Error("No data");');
    await expect(connectTable(worker)).rejects.toEqual(refusal('BACKEND_FAILED', /No data/));
    await worker.terminate();
    await expect(connectTable(worker)).rejects.toEqual(refusal('BACKEND_FAILED', /exited/));
  });
});

describe("the worker's own hand", () => {
  it('shows in live results, up to the disposal of its table', async () => {
    const worker = await startFruit(`parentPort.on('message', (data) => {
      if (data === 'delete') fruit.deleteBy('id', 1);
      if (data === 'finish') (fruit.deleteBy('id', 2), fruit.dispose());
    });`);
    const fruit = await connectTable(worker);
    const counts = record(fruit.count$());
    await eventually(() => expect(counts.values).toEqual([3]));
    worker.postMessage('delete');
    await eventually(() => expect(counts.values).toEqual([3, 2]));
    worker.postMessage('finish');
    await eventually(() => expect(counts).toMatchObject({ values: [3, 2, 1], isComplete: true }));
    await expect(fruit.toArray()).rejects.toEqual(refusal('DISPOSED'));
  });
});

describe('columns with functions', () => {
  it('answer as they do locally', async () => {
    const worker = await startThread(
      `import { bookColumns } from './columns.js'; exposeTable(table(bookColumns));`,
    );
    const [local, remote] = [fromRows(bookColumns, BOOKS), await connectTable<typeof bookColumns>(worker)];
    await remote.insertMany(BOOKS);
    const questions: ((books: any) => unknown)[] = [
      (books) => books.updateBy('id', 3, { title: 'c' }),
      (books) => books.orderBy('author').toArray(),
      (books) => books.where({ author: { between: ['Ä', 'z'] } }).count(),
      ...['+++', 'c+', 'c ', 'the ', ''].map((text) => (books: any) => books.text('title', text).toArray()),
    ];
    for (const ask of questions) expect(await ask(remote), String(ask)).toEqual(ask(local));

    const search = new BehaviorSubject('+++');
    const rows = record(remote.text('title', search).orderBy('author').rows$());
    await eventually(() => expect(rows.values).toHaveLength(1));
    search.next('the ');
    await eventually(() => expect(rows.values[1]).toEqual(local.orderBy('author').toArray()));
    await expect(remote.text('title', 'the ').delete()).rejects.toEqual(refusal('PREDICATE_OFF'));
    expect(() => remote.category('shelf', 'left' as never)).toThrow(/one of/);
  });

  it('of a custom type need the schema, and then keep their class', async () => {
    const worker = await startThread(
      `import { priceColumns } from './columns.js'; exposeTable(table(priceColumns));`,
    );
    await expect(connectTable(worker)).rejects.toEqual(
      refusal('INVALID_SCHEMA', /"price".*connectTable\(worker, schema\)/),
    );
    await expect(connectTable(worker, { price: column.number() })).rejects.toEqual(refusal('INVALID_SCHEMA'));
    const prices = await connectTable(worker, priceColumns);
    await prices.insertMany([{ price: new Money(250) }, { price: new Money(100) }, { price: null }]);
    const cheap = prices.range('price', [new Money(200), new Money(0)]);
    expect(await cheap.update({ price: new Money(150) })).toBe(1);
    expect(await cheap.toArray()).toStrictEqual([{ price: new Money(150) }]);
    expect(await prices.max('price')).toStrictEqual(new Money(250));
    await expect(prices.insert({ price: 5 as never })).rejects.toEqual(refusal('INVALID_VALUE', /price/));
  });

  it('refuse a value that cannot cross, and go on', async () => {
    const fruit = await connectTable(await startFruit());
    await expect(fruit.insert({ ...FRUIT[0], id: () => 4 })).rejects.toEqual(
      refusal('INVALID_VALUE', /between threads/),
    );
    expect(await fruit.count()).toBe(3);
  });

  it("fail only the results that hold a caller's object that cannot cross", async () => {
    const worker = await startThread(`
      exposeTable(indexRows({ id: column.number({ key: true }) }, [{ id: 1 }, { id: 2, greet() {} }]));
    `);
    const things = await connectTable(worker);
    const [rows, counts] = [record(things.rows$()), record(things.count$())];
    await eventually(() => expect(rows.error).toEqual(refusal('INVALID_VALUE', /between threads/)));
    await things.deleteBy('id', 1);
    expect(counts).toMatchObject({ values: [2, 1], error: undefined });
  });
});

describe('a large result', () => {
  const startNumbers = () =>
    startThread(`
      const rows = Array.from({ length: 20000 }, (_, id) => ({ id, rank: (id * 7) % 1000, label: 'n' + id }));
      exposeTable(fromRows({ id: column.number({ key: true }), rank: column.number(), label: column.string() }, rows));
    `);

  it('crosses once, in buffers, and then as deltas', async () => {
    const worker = await startNumbers();
    const replies: any[] = [];
    const Channel = MessageChannel;
    vi.stubGlobal('MessageChannel', function () {
      const channel = new Channel();
      channel.port1.addEventListener('message', ({ data }) => replies.push(...[data.value?.value].flat()));
      return channel;
    });
    onTestFinished(() => void vi.unstubAllGlobals());
    const numbers = await connectTable(worker);
    const diffs = record(numbers.orderBy('rank').changes$());
    await eventually(() => expect(diffs.values).toHaveLength(1));
    await numbers.updateBy('id', 5, { rank: -1 });

    const [first, second] = replies.flatMap((reply) => reply?.frame ?? []);
    expect([...first.current.columns.values()].some(Array.isArray)).toBe(false);
    expect([second.current, second.updated.serials]).toEqual([undefined, [5]]);
    expect(diffs.values[1].current.column('id')[0]).toBe(5);
  });

  it('reads the same from many pages of cells, with or without a dictionary', async () => {
    const worker = await startThread(`
      import { mixedColumns, mixedRows } from './columns.js';
      exposeTable(fromRows(mixedColumns, mixedRows(20000)));
    `);
    const [local, remote] = [
      fromRows(mixedColumns, mixedRows(20_000)),
      await connectTable(worker, mixedColumns),
    ];
    for (const limit of [300, 20_000]) {
      const rows = await remote.orderBy('name').limit(limit).toArray();
      assert.deepStrictEqual(rows, local.orderBy('name').limit(limit).toArray());
      expect(rows.every(({ tags, extra }) => Object.isFrozen(tags) && Object.isFrozen(extra))).toBe(true);
    }
  });

  it('gives the values of an inferred column that JSON cannot hold', async () => {
    const worker = await startThread(`
      import { looseRows } from './columns.js';
      exposeTable(fromRows(looseRows(300)));
    `);
    const remote = await connectTable(worker);
    for (const limit of [3, 300]) expect(await remote.limit(limit).toArray()).toEqual(looseRows(limit));
  });

  it('takes many rows as they are, whether or not they are alike', async () => {
    const worker = await startThread(`exposeTable(indexRows({ n: column.number() }, []));`);
    const remote = await connectTable(worker);
    const alike = Array.from({ length: 300 }, (_, n) => ({ n, ['__proto__']: [-0], at: new Date(n) }));
    for (const last of [alike[0], { n: 1 }, { ...alike[0], more: 1 }, { n: 1, at: 2, other: 3 }]) {
      await remote.replaceAll([...alike, last]);
      assert.deepStrictEqual(await remote.toArray(), [...alike, last]);
    }
    await expect(remote.insertMany([...alike, null as never])).rejects.toEqual(
      refusal('INVALID_VALUE', /300/),
    );
  });

  it('gives diffs that can all be read after a long drag', async () => {
    const numbers = await connectTable(await startNumbers());
    const ids = new BehaviorSubject([0, 500]);
    const query = numbers.range('id', ids).orderBy('rank', 'desc');
    const diffs = record(query.changes$());
    for (let step = 1; step <= 60; step++) {
      await eventually(() => expect(diffs.values).toHaveLength(step));
      ids.next([step * 100, step * 100 + 500]);
    }
    await eventually(() => expect(diffs.values).toHaveLength(61));
    const replay = new Replay();
    for (const diff of diffs.values) replay.apply(diff);
    expect([...replay.rows.values()]).toEqual(await query.toArray());
    expect(String(await query.explain())).toContain('range id (on, size 501');
  });
});
