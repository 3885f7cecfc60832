import fc from 'fast-check';
import { column, fromRows, not, inferSchema } from 'rx-sluice';
import { openSearchTable } from 'rx-sluice/opensearch';
import { BehaviorSubject, firstValueFrom, Subject } from 'rxjs';
import { expect, it } from 'vitest';
import { FRUIT, fruitSchema } from '../remote/contract.js';
import { eventually, record, refusal } from '../remote/support.js';
import { startRelay } from './relay.js';
import type { Site } from './site.js';

export function reads(site: Site): void {
  /** Loads the rows, and wants each question answered as a local table of them does. */
  async function agree(schema: any, rows: any[], questions: ((table: any) => unknown)[]): Promise<void> {
    const { table } = await site.open(schema);
    await table.insertMany(rows);
    const local = fromRows(schema, rows);
    for (const ask of questions) expect(await ask(table), String(ask)).toEqual(ask(local));
  }

  it('counts, pages and groups exactly past 10,000', () => {
    const schema = {
      id: column.number({ key: true }),
      rank: column.number({ nullable: true }),
      label: column.category(),
      flag: column.boolean({ nullable: true }),
    };
    const rows = Array.from({ length: 25_000 }, (_, id) => ({
      id,
      rank: id % 3 === 0 ? null : (id * 7) % 100,
      label: `l${(id * id) % 19_997}`,
      flag: id % 2 === 0 ? null : id % 4 === 1,
    }));
    return agree(schema, rows, [
      (table) => table.count(),
      (table) => table.orderBy([['flag', 'desc'], 'rank']).toArray(),
      (table) => table.orderBy('rank', 'desc').offset(9990).limit(20).toArray(),
      (table) => table.orderBy('label').offset(19_998).limit(3).toArray(),
      (table) => table.offset(24_999).first(),
      (table) => table.offset(30_000).toArray(),
      (table) => table.orderBy('rank').indexOf(24_999),
      (table) => table.orderBy('rank').offset(11_000).limit(12_000).sum('id'),
      (table) => table.facet('label', { limit: 7 }),
      (table) => table.range('id', [0, 9]).facet('label', { limit: 12, zeros: true }),
      (table) => table.facet('label', { limit: 2, keep: ['l0', 'none'], aggregates: { n: { sum: 'id' } } }),
      ...[99, 100, 9999, 10_000].map(
        (lt) => (table: any) => table.range('id', { lt }).select(['id']).toArray(),
      ),
      (table) => table.facet('label', { aggregates: { least: { min: 'id' } } }),
      (table) => table.facet('label'),
      (table) => table.offset(24_999).exists(),
      (table) => table.offset(25_000).exists(),
      (table) => table.related('rank', table.range('id', { gte: 50 })).count(),
      (table) => table.groupBy(['label', 'flag'], { n: 'count', last: { max: 'id' } }),
      (table) => table.groupBy('flag', { labels: { distinct: 'label' } }),
      (table) =>
        table
          .category(
            'id',
            Array.from({ length: 70_000 }, (_, i) => 70_000 - i),
          )
          .count(),
    ]);
  });

  it('takes text as values, whatever it spells', () => {
    const texts = [
      'a*',
      '*',
      'a?c OR b',
      '"a"',
      '/a.*/',
      'title:a',
      '{"match_all":{}}\n{}',
      '\\',
      '',
      '\0',
      '\x01a',
      'a\uffff',
      'a😀',
      'a\ud83d',
      'abc',
    ];
    const schema = {
      name: column.string({ key: true }),
      title: column.text({ tokenize: (text) => text.split(' ') }),
    };
    return agree(
      schema,
      texts.map((name) => ({ name, title: name })),
      [
        (table) => table.orderBy('name').toArray(),
        (table) => table.facet('name'),
        ...texts.flatMap((text) => [
          (table: any) => table.text('title', text).toArray(),
          (table: any) => table.get(text),
          (table: any) => table.where({ name: { gt: text } }).count(),
        ]),
      ],
    );
  });

  it('takes any name for a column', () => {
    const names = ['__proto__', 'constructor', '_id', 'a.b', 'a', '*', 'two words', 'sluice-serial'];
    const rowOf = (value: number) => Object.fromEntries(names.map((name, i) => [name, value + i]));
    return agree(
      Object.fromEntries(names.map((name) => [name, column.number()])),
      [rowOf(10), rowOf(20)],
      [
        (table) => table.toArray(),
        ...names.map((name) => (table: any) => table.range(name, [0, 19]).groupBy(name, { n: 'count' })),
      ],
    );
  });

  it('keeps values that a field cannot hold whole', () => {
    const long = 'word '.repeat(9000);
    const schema = {
      id: column.string({ key: true }),
      body: column.text(),
      size: column.number(),
      extra: column.json(),
    };
    const rows = [
      { id: `${long}1`, body: `${long}oak`, size: -0, extra: { long } },
      { id: `${long}2`, body: `${long}ash`, size: 5e-324, extra: JSON.parse('{"__proto__":1}') },
    ];
    return agree(schema, rows, [
      (table) => table.toArray(),
      (table) => table.get(`${long}2`),
      (table) => table.text('body', 'oak').count(),
      (table) => table.where({ body: `${long}ash` }).count(),
      (table) => not(table.where({ extra: { missing: true } })).count(),
    ]);
  });

  it('sums without rounding on the way', () => {
    const values = [1e16, 1, -1e16, 0.1, 0.2, 0.3, 2 ** 53, 1, 1, -(2 ** 53), 5e-324];
    return agree(
      { x: column.number() },
      values.map((x) => ({ x })),
      [
        (table) => table.sum('x'),
        (table) => table.range('x', [0, 0.9]).avg('x'),
        (table) => table.range('x', { lt: 0 }).sum('x'),
        (table) => table.where({ x: { notIn: [0.1, 0.2, 0.3, 5e-324] } }).sum('x'),
      ],
    );
  });

  it('sums doubles of every size', () => {
    const values = fc.sample(fc.double({ min: -1e300, max: 1e300, noNaN: true }), { seed: 1, numRuns: 600 });
    const rows = [...values, Number.MAX_VALUE, -Number.MAX_VALUE, null].map((x, i) => ({ x, part: i >> 1 }));
    return agree({ x: column.number({ nullable: true }), part: column.number() }, rows, [
      (table) => table.sum('x'),
      (table) => table.groupBy('part', { total: { sum: 'x' } }),
    ]);
  });

  it('bins a value that is too small to divide', () =>
    agree({ x: column.number() }, [{ x: -5e-324 }], [(table) => table.histogram('x', { step: 10 })]));

  it('cuts days at a clock change as the time zone does', () => {
    const instants = ['2024-03-30T22:30Z', '2024-03-30T23:30Z', '2024-03-31T21:30Z', '2024-03-31T22:30Z'];
    return agree(
      { at: column.date() },
      instants.map((at) => ({ at })),
      [(table) => table.histogram('at', { interval: 'day', timeZone: 'Europe/Paris' })],
    );
  });

  it('refuses by name what it cannot do exactly', async () => {
    const schema = { ...fruitSchema, name: column.text({ collate: new Intl.Collator('sv') }) };
    const { table } = await site.open(schema);
    await expect(table.orderBy('name').toArray()).rejects.toEqual(refusal('UNSUPPORTED', /"name".*collate/));
    await expect(firstValueFrom(table.changes$())).rejects.toEqual(refusal('UNSUPPORTED', /limit/));
    await expect(table.insert({ ...FRUIT[0], price: Infinity })).rejects.toEqual(
      refusal('UNSUPPORTED', /price/),
    );
    await expect(table.createUniqueIndex('price')).rejects.toEqual(
      refusal('UNSUPPORTED', /createUniqueIndex/),
    );
    const dated = [{ when: new Date(0) }, { when: 'tbd' }];
    const { table: loose } = await site.open(inferSchema(dated));
    await expect(loose.insertMany(dated as never)).rejects.toEqual(refusal('UNSUPPORTED', /"when".*1970/));
    await expect(table.explain()).rejects.toEqual(refusal('UNSUPPORTED', /explain/));
    await table.insertMany(FRUIT);
    const words = Array.from({ length: 1100 }, (_, i) => `w${i}`).join(' ');
    await expect(table.text('name', words).count()).rejects.toEqual(refusal('LIMIT_EXCEEDED'));
    await expect(table.histogram('price', { step: 1, domain: [0, 70_000] })).rejects.toEqual(
      refusal('LIMIT_EXCEEDED'),
    );
  });

  it('asks only for the results whose predicates changed, one round at a time', async () => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(fruitSchema, { url: relay.url });
    await table.insertMany(FRUIT);
    const [price, colour] = [new BehaviorSubject([0, 9]), new BehaviorSubject('green')];
    const shown = table.range('price', price).category('colour', colour);
    const counts = record(shown.count$());
    record(shown.count$());
    const bins = record(shown.without('price').histogram$('price', { step: 5 }));
    await eventually(() => expect(bins.values).toHaveLength(1));

    let release!: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    relay.seen.length = 0;
    relay.handle = (exchange) => held.then(() => exchange.forward());
    price.next([4, 9]);
    await eventually(() => expect(relay.seen).toHaveLength(1));
    for (let least = 5; least <= 20; least++) await Promise.resolve(price.next([least, 30]));
    release();
    await eventually(() => expect(counts.values).toEqual([2, 1, 0]));
    expect(relay.searches()).toEqual([
      [expect.stringContaining('"gte":4')],
      [expect.stringContaining('"gte":20')],
    ]);
  });

  it("picks up other writers' rows when refresh emits", async () => {
    const refresh = new Subject<void>();
    const { table, client, index } = await site.open(fruitSchema, { refresh });
    await table.insertMany(FRUIT);
    expect(refresh.observed).toBe(false);
    const counts = record(table.count$());
    const colour = new BehaviorSubject('green');
    const bins = record(table.category('colour', colour).histogram$('price', { step: 10 }));
    await eventually(() => expect(bins.values).toHaveLength(1));

    const other = await openSearchTable(client, index, fruitSchema);
    await other.insert({ id: 4, name: 'Fig', price: 25, colour: 'purple' });
    // A result that is asked for again sees the new row, though it lies beyond the bins that were known.
    colour.next('purple');
    await eventually(() => expect(bins.values[1]?.map(({ count }) => count)).toEqual([1, 0, 1]));
    expect(counts.values).toEqual([3]);
    refresh.next();
    await eventually(() => expect(counts.values).toEqual([3, 4]));
  });

  it('waits out a busy node, and never passes on a partial answer', async () => {
    const relay = await startRelay(site.url);
    const { table } = await site.open(fruitSchema, { url: relay.url });
    await table.insertMany(FRUIT);
    const error = { type: 'rejected_execution_exception' };
    const replies = [
      { status: 429, json: { error } },
      { status: 200, json: { responses: [{ status: 429, error }] } },
    ];
    relay.handle = (exchange) => replies.shift() ?? exchange.forward();
    expect(await table.count()).toBe(3);

    for (const flaw of [{ timed_out: true }, { _shards: { total: 2, successful: 1 } }]) {
      relay.handle = async (exchange) => {
        const reply = await exchange.forward();
        Object.assign(reply.json.responses[0], flaw);
        return reply;
      };
      await expect(table.count()).rejects.toEqual(refusal('BACKEND_FAILED', /timed out|1 of 2 shards/));
    }
  });
}
