import { column, defineColumn, fromRows, table } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { expectRefusal, record } from '../observe.js';

const readBack = (type: any, value: unknown): any =>
  fromRows({ value: type }, [{ value }] as never[]).first()!.value;

describe('a column', () => {
  it.each([
    ['2024-03-01', '2024-03-01T00:00:00.000Z'],
    ['2024-03-01T10:20', '2024-03-01T10:20:00.000Z'],
    ['2024-03-01 10:20:30.1234', '2024-03-01T10:20:30.123Z'],
    ['2024-03-01T10:20:30+05:45', '2024-03-01T04:35:30.000Z'],
    ['2024-02-29t10:20:30z', '2024-02-29T10:20:30.000Z'],
    ['0099-12-31', '0099-12-31T00:00:00.000Z'],
    [-1, '1969-12-31T23:59:59.999Z'],
    [new Date(8.64e15), '+275760-09-13T00:00:00.000Z'],
  ])('of dates reads %j as %s', (given, expected) => {
    expect(readBack(column.date(), given).toISOString()).toBe(expected);
  });

  it.each<[string, unknown[]]>([
    ['number', ['1', true, 1n, [1], new Date(0)]],
    [
      'date',
      ['2023-02-29', '2024-13-01', '2024-01-00', '2024-01-01T25:00', '03/04/2024', '', Infinity, 9e15, true],
    ],
    ['category', [{}, ['a'], 1n, new Date(0)]],
    ['tags', ['a', [null], [['a']], [NaN]]],
    ['boolean', [0, 'true']],
    ['string', [1, ['a']]],
    ['json', [() => {}, new Date(0), { a: Infinity }, [undefined], new Map(), 1n]],
  ])('of kind %s refuses values of another', (kind, values) => {
    for (const value of values)
      expectRefusal(() => readBack((column as any)[kind](), value), 'INVALID_VALUE', '"value"', 'Row 0');
  });

  it.each(Object.keys(column))('of kind %s reads every missing value as null, if it is nullable', (kind) => {
    for (const missing of [null, undefined, NaN, new Date(NaN)]) {
      expect(readBack((column as any)[kind]({ nullable: true }), missing)).toBeNull();
      expectRefusal(() => readBack((column as any)[kind](), missing), 'INVALID_VALUE', 'nullable');
    }
  });

  it('with a closed set refuses other values, in rows and in predicates', () => {
    const shirts = table({
      size: column.category(['S', 'M']),
      fits: column.tags([1, 2], { nullable: true }),
    });
    expectRefusal(() => shirts.insert({ size: 'XL' as never }), 'INVALID_VALUE', '"XL"', '["S", "M"]');
    expectRefusal(() => shirts.insert({ size: 'S', fits: [3 as never] }), 'INVALID_VALUE', '"fits"');
    expectRefusal(() => shirts.category('size', 'XL' as never), 'INVALID_VALUE');
  });

  it('keeps no reference to what it was given, and lends none that can change it', () => {
    const row = { tags: ['a'], data: { list: [1] }, at: new Date(0) };
    const rows = fromRows({ tags: column.tags(), data: column.json<typeof row.data>(), at: column.date() }, [
      row,
    ]);
    row.tags.push('b');
    row.data.list.push(2);
    row.at.setTime(5);
    const read = rows.first()!;
    read.at.setTime(6);
    expect([read.tags, read.data, read.data.list].every((part) => Object.isFrozen(part))).toBe(true);
    expect(rows.first()).toEqual({ tags: ['a'], data: { list: [1] }, at: new Date(0) });
  });

  it('sorts and compares by its collator', () => {
    const names = ['Zoe', 'émile', 'adam'].map((name) => ({ name }));
    const collated = fromRows({ name: column.string({ collate: new Intl.Collator('fr') }) }, names);
    expect(fromRows({ name: column.string() }, names).orderBy('name').toArray()).toEqual([
      names[0],
      names[2],
      names[1],
    ]);
    expect(collated.orderBy('name').toArray()).toEqual([names[2], names[1], names[0]]);
    expect(collated.countWhere({ name: { lt: 'f' } })).toBe(2);
  });
});

describe('parse and from', () => {
  const orders = () =>
    fromRows(
      {
        id: column.number({ key: true }),
        status: column.category({ parse: (code: number) => ['open', 'paid'][code] }),
        price: column.number({ parse: (text: string) => JSON.parse(text) as number }),
        taxed: column.number({ from: (row) => row.price * 2 }),
        dear: column.boolean({ from: (row) => row.taxed > 10 }),
      },
      [{ id: 1, status: 0, price: '4' }],
    );

  it('convert on the way in, while predicates take the column’s own type', () => {
    const rows = orders();
    expect(rows.firstWhere({ status: 'open', price: 4 })).toEqual({
      id: 1,
      status: 'open',
      price: 4,
      taxed: 8,
      dear: false,
    });
  });

  it('follow updates, and do not parse again what a patch leaves out', () => {
    const rows = orders();
    const dear = record(rows.where({ dear: true }).rows$());
    rows.updateBy('id', 1, { price: '6' });
    expect(dear.values).toEqual([[], [{ id: 1, status: 'open', price: 6, taxed: 12, dear: true }]]);
    expectRefusal(() => rows.updateBy('id', 1, { taxed: 1 }), 'INVALID_VALUE', 'derived');
  });

  it('name the row and column when they fail', () => {
    const rows = orders();
    const added = [
      { id: 2, status: 1, price: '1' },
      { id: 3, status: 1, price: 'free' },
    ];
    expectRefusal(() => rows.insertMany(added), 'INVALID_VALUE', 'Row 1', '"price"', '"free"');
    expectRefusal(() => rows.insert({ id: 2, status: 7, price: '1' }), 'INVALID_VALUE', '"status"');
    expect(rows.count()).toBe(1);
  });
});

describe('a schema', () => {
  it.each<[unknown]>([
    [null],
    [{ n: column.number }],
    [{ n: 'number' }],
    [{ a: column.number({ key: true }), b: column.string({ key: true }) }],
    [{ a: column.number({ key: true, nullable: true }) }],
  ])('is refused if it is %j', (schema) => expectRefusal(() => table(schema as never), 'INVALID_SCHEMA'));

  it('never drops a property that it lacks', () => {
    expectRefusal(
      () => fromRows({ a: column.number() }, [{ a: 1 }, { a: 2, b: 3 } as never]),
      'UNKNOWN_COLUMN',
      '"b"',
      'row 1',
    );
  });
});

describe('defineColumn', () => {
  const minutes = defineColumn({
    name: 'time',
    stores: 'number',
    encode: (time: string) =>
      /^\d\d:\d\d$/.test(time) ? Number(time.slice(0, 2)) * 60 + Number(time.slice(3)) : undefined,
    decode: (stored: number) => new Date(stored * 60_000).toISOString().slice(11, 16),
  });
  const url = defineColumn({
    name: 'url',
    stores: 'string',
    encode: (value: URL | string) => new URL(value).href,
    decode: (href: string) => new URL(href),
  });

  it('gives a number type ranges, order, summaries, diffs and saved views', () => {
    const stops = fromRows({ at: minutes({ nullable: true }) }, [
      { at: '10:30' },
      { at: '09:05' },
      { at: null },
    ]);
    const morning = stops.range('at', ['09:00', '10:00']);
    const diffs = record(morning.changes$());
    stops.insert({ at: '09:59' });
    expect(diffs.values[1].added.toArray()).toEqual([{ at: '09:59' }]);
    expect([stops.max('at'), stops.orderBy('at').first(), stops.fromJSON(morning.toJSON()).count()]).toEqual([
      '10:30',
      { at: '09:05' },
      2,
    ]);
    expect(stops.histogram('at', { step: 60 })).toEqual([
      { x0: '09:00', x1: '10:00', count: 2 },
      { x0: '10:00', x1: '11:00', count: 1 },
    ]);
    expectRefusal(() => stops.insert({ at: 'noon' }), 'INVALID_VALUE', 'a valid time', '"noon"');
  });

  it('gives a string type keys, and live results that tell its values apart', () => {
    const pages = fromRows({ address: url({ key: true }), hits: column.number() }, [
      { address: 'HTTPS://example.com', hits: 1 },
    ]);
    const [facets, rows] = [record(pages.facet$('address')), record(pages.select('address').rows$())];
    pages.updateBy('address', 'https://example.com/', { hits: 2 });
    expect([facets.values.length, rows.values.length]).toEqual([1, 1]);
    expect(pages.get(new URL('https://example.com'))!.hits).toBe(2);
    expectRefusal(() => pages.insert({ address: 'https://EXAMPLE.com', hits: 0 }), 'DUPLICATE_KEY');
    expectRefusal(() => pages.insert({ address: 'nowhere', hits: 0 }), 'INVALID_VALUE', '"address"');
    pages.replaceAll([{ address: 'https://example.org', hits: 1 }]);
    expect(facets.values.map(([{ value }]) => value.host)).toEqual(['example.com', 'example.org']);
  });

  it('takes a plain object as a value in predicates', () => {
    const money = defineColumn({
      name: 'money',
      stores: 'number',
      encode: ({ cents }: { cents: number }) => cents,
      decode: (cents: number) => ({ cents }),
    });
    const prices = fromRows({ price: money() }, [{ price: { cents: 5 } }, { price: { cents: 9 } }]);
    expect(prices.countWhere({ price: { eq: { cents: 5 } } })).toBe(1);
    expect(prices.range('price', [{ cents: 9 }, { cents: 6 }]).toArray()).toEqual([{ price: { cents: 9 } }]);
  });

  it('refuses an incomplete definition', () => {
    expectRefusal(() => defineColumn({ name: 'x', stores: 'number' } as never), 'INVALID_SCHEMA');
  });
});
