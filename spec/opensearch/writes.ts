import { column } from 'rx-sluice';
import { type LoadProgress, openSearchTable } from 'rx-sluice/opensearch';
import { expect, it } from 'vitest';
import { FRUIT, fruitSchema } from '../remote/contract.js';
import { record, refusal } from '../remote/support.js';
import { type Exchange, startRelay } from './relay.js';
import type { Site } from './site.js';

const people = { id: column.number({ key: true }), email: column.string({ unique: true }) };
const personOf = (id: number) => ({ id, email: `p${id}@example.com` });

/** Answers a bulk request of insertions as if the first had failed, and sends on the others. */
async function failFirst(exchange: Exchange, status: number, type: string) {
  const rest = exchange.body.split('\n').slice(2).join('\n');
  const { items } = rest ? (await exchange.forward(rest)).json : { items: [] };
  return { status: 200, json: { items: [{ create: { status, error: { type } } }, ...items] } };
}

export function writes(site: Site): void {
  it('loads a stream no faster than the cluster takes it, with progress', async () => {
    const { table } = await site.open({ id: column.number({ key: true }) });
    const counts = record(table.count$());
    const progress: LoadProgress[] = [];
    let lead = 0;
    async function* rows() {
      for (let id = 0; id < 1050; id++) {
        lead = Math.max(lead, id - (progress.at(-1)?.loaded ?? 0));
        yield { id };
      }
    }
    const report = await table.load(rows(), { batchSize: 100, onProgress: (step) => progress.push(step) });
    expect(report).toEqual({ loaded: 1050, failures: [] });
    expect([progress.length, progress.at(-1), counts.values.at(-1)]).toEqual([
      11,
      { loaded: 1050, failed: 0 },
      1050,
    ]);
    expect(lead).toBeLessThan(200);
  });

  it('reports each row that a load could not take, and keeps the others', async () => {
    const { table } = await site.open(people);
    await table.insert(personOf(1));
    const rows: any[] = [
      personOf(2),
      { id: 'three', email: 'x' },
      { id: 1, email: 'other' },
      { id: 4, email: personOf(1).email },
      { id: 5, email: personOf(2).email },
      personOf(6),
    ];
    const { loaded, failures } = await table.load(rows);
    expect(failures).toEqual([
      { index: 1, row: rows[1], error: refusal('INVALID_VALUE', /Row 1.*"id"/) },
      { index: 2, row: rows[2], error: refusal('DUPLICATE_KEY', /"id"/) },
      { index: 3, row: rows[3], error: refusal('DUPLICATE_KEY', /"email"/) },
      { index: 4, row: rows[4], error: refusal('DUPLICATE_KEY', /"email"/) },
    ]);
    expect([loaded, await table.toArray()]).toEqual([2, [1, 2, 6].map(personOf)]);
  });

  it('says how far a load came when the cluster stops answering', async () => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(fruitSchema, { url: relay.url });
    let bulks = 0;
    relay.handle = (exchange) =>
      exchange.path.includes('_bulk') && ++bulks > 1 ? { status: 500, json: {} } : exchange.forward();
    await expect(table.load(FRUIT, { batchSize: 2 })).rejects.toEqual(
      refusal('BACKEND_FAILED', /row 2, after 2 rows/),
    );
    expect(await table.count()).toBe(2);
  });

  it('sends again the rows that a busy node turns away, in their order', async () => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(fruitSchema, { url: relay.url });
    let bulks = 0;
    relay.handle = (exchange) =>
      exchange.path.includes('_bulk') && ++bulks <= 2
        ? failFirst(exchange, 429, 'rejected_execution_exception')
        : exchange.forward();
    await table.insertMany(FRUIT);
    expect([bulks, await table.toArray()]).toEqual([3, FRUIT]);
  });

  it('takes back a write of which the cluster refuses a part', async () => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(fruitSchema, { url: relay.url });
    relay.handle = (exchange) =>
      exchange.body.startsWith('{"create"')
        ? failFirst(exchange, 403, 'cluster_block_exception')
        : exchange.forward();
    await expect(table.insertMany(FRUIT)).rejects.toEqual(refusal('BACKEND_FAILED', /row 0.*cluster_block/));
    expect(await table.count()).toBe(0);
  });

  it.each([
    ['its connection is cut', undefined],
    ['a gateway gives up', { status: 504, json: {} }],
  ])('finishes a write once, though %s after the cluster has made it', async (_, failure) => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(fruitSchema, { url: relay.url });
    const { table: keyless } = await site.open({ n: column.number() }, { url: relay.url });
    let bulks = 0;
    relay.handle = async (exchange) => {
      const reply = await exchange.forward();
      return exchange.path.includes('_bulk') && ++bulks % 2 === 1 ? failure : reply;
    };
    await table.insertMany(FRUIT.slice(0, 2));
    await table.replaceAll([{ ...FRUIT[1], price: 1 }, FRUIT[2]]);
    const rows = await table.toArray();
    expect(rows).toEqual([{ ...FRUIT[1], price: 1 }, FRUIT[2]]);
    // What the first sending made is taken back like any other part.
    await expect(table.insertMany([FRUIT[0], FRUIT[2]])).rejects.toEqual(refusal('DUPLICATE_KEY'));
    expect(await table.toArray()).toEqual(rows);
    await keyless.insertMany([{ n: 1 }, { n: 1 }]);
    expect(await keyless.count()).toBe(2);
  });

  it('replaces all rows by writing only those that change, or that come after a new or moved one', async () => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(people, { url: relay.url });
    const [a, b, c, d, e] = [1, 2, 3, 4, 5].map(personOf);
    const written = async (rows: (typeof a)[]) => {
      relay.seen.length = 0;
      await table.replaceAll(rows);
      const bulks = relay.seen.filter(({ path }) => path.includes('_bulk'));
      expect(await table.toArray()).toEqual(rows);
      return bulks.flatMap(({ body }) => body.match(/(?<="_id":")\d/g)).join('');
    };
    expect(await written([a, b, c, d])).toBe('1234');
    expect(await written([a, b, c, d])).toBe('');
    expect(await written([a, { ...b, email: c.email }, d, e])).toBe('253');
    expect(await written([a, d, b, e])).toBe('25');
    expect(await written([a, c, d])).toBe('3425');
  });

  it('says that a write may remain if no answer to it ever comes', async () => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(fruitSchema, { url: relay.url });
    relay.handle = (exchange) => (exchange.path.includes('_bulk') ? undefined : exchange.forward());
    await expect(table.insertMany(FRUIT)).rejects.toEqual(refusal('BACKEND_FAILED', /may remain/));
  });

  it('takes back the batch at which a load stops, so that it can go on from there', async () => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(people, { url: relay.url });
    let checks = 0;
    relay.handle = (exchange) =>
      exchange.body.includes('min_doc_count') && ++checks === 2
        ? { status: 500, json: {} }
        : exchange.forward();
    const rows = [1, 2, 3, 4].map(personOf);
    await expect(table.load(rows, { batchSize: 2 })).rejects.toEqual(refusal('BACKEND_FAILED', /at row 2/));
    expect(await table.load(rows.slice(2))).toEqual({ loaded: 2, failures: [] });
  });

  it('writes through another node when one is not listening', async () => {
    const { index } = await site.open(fruitSchema);
    const relay = await startRelay(site.url);
    // The client takes its nodes in turn, and opening takes two requests, so the write goes to the relay.
    const table = await openSearchTable(site.client([relay.url, site.url]), index, fruitSchema);
    await relay.stop();
    await table.insertMany(FRUIT);
    expect(await table.toArray()).toEqual(FRUIT);
  });

  it('loses no update when two writers patch one row at once', async () => {
    const { table, client, index } = await site.open(fruitSchema);
    const other = await openSearchTable(client, index, fruitSchema);
    await table.insertMany(FRUIT);
    await Promise.all([
      table.updateBy('id', 1, { price: 30 }),
      other.updateBy('id', 1, { colour: 'yellow' }),
    ]);
    expect(await table.get(1)).toEqual({ ...FRUIT[0], price: 30, colour: 'yellow' });
    await Promise.all([table, other].map((writer, price) => writer.upsert({ ...FRUIT[0], id: 9, price })));
    expect(await table.count()).toBe(4);
  });

  it('keeps all the rows that two writers add at once to a table without a key', async () => {
    const schema = { n: column.number() };
    const { table, client, index } = await site.open(schema);
    const other = await openSearchTable(client, index, schema);
    // Each takes serial numbers ahead of the clock, so their runs overlap.
    const rows = Array.from({ length: 5000 }, () => ({ n: 1 }));
    await Promise.all([table.insertMany(rows), other.insertMany(rows)]);
    expect(await table.sum('n')).toBe(10_000);
  });

  it('opens only an index that was made from the same schema, or is blank', async () => {
    const { client, index } = await site.open(fruitSchema);
    const changed = { ...fruitSchema, price: column.string() };
    await expect(openSearchTable(client, index, changed)).rejects.toEqual(
      refusal('INVALID_SCHEMA', /"price"/),
    );
    for (const name of ['spec-*', 'a,b', '_all', ''])
      await expect(openSearchTable(client, name, fruitSchema)).rejects.toEqual(refusal('INVALID_VALUE'));

    const [foreign, blank] = [site.indexName(), site.indexName()];
    const settings = { number_of_replicas: 0 };
    await client.indices.create({
      index: foreign,
      body: { settings, mappings: { properties: { id: { type: 'long' } } } },
    });
    await expect(openSearchTable(client, foreign, fruitSchema)).rejects.toEqual(
      refusal('INVALID_SCHEMA', /not made by/),
    );
    await client.indices.create({ index: blank, body: { settings } });
    const table = await openSearchTable(client, blank, fruitSchema);
    await table.insertMany(FRUIT);
    expect(await table.text('name', 'li').count()).toBe(1);
  });
}
