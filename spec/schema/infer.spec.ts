import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { column, fromRows, inferSchema } from 'rx-sluice';
import { expect, expectTypeOf, test } from 'vitest';

const date = new Date(0);
const rowsOf = (values: unknown[]) => values.map((value) => ({ value }));

test.each([
  ['number', [1, -0, Infinity]],
  ['text', ['007', '2024-01-01', '']],
  ['boolean', [true, false]],
  ['date', [date]],
  ['category', [2, '2', true]],
  ['tags', [['a', 1, 'a'], []]],
  ['json', [{ a: [1] }, [[1]], [null], 'text']],
  ['json', [['a'], 'a']],
  ['any', [date, 'tbd', 5]],
  ['any', [{ at: date }, [date], [Infinity], 5n]],
])('a %s column holds %o', (kind, values) => {
  expect(inferSchema(rowsOf(values)).value.kind).toBe(kind);
  expect(fromRows(rowsOf(values)).toArray()).toStrictEqual(rowsOf(values));
});

test('no value of any rows is lost', () => {
  const scalar = fc.oneof(fc.string(), fc.integer(), fc.boolean(), fc.constantFrom(Infinity, 0.1));
  const value = fc.oneof(
    scalar,
    fc.array(scalar),
    fc.date({ noInvalidDate: true }),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const row = fc.dictionary(fc.constantFrom('a', 'b', 'constructor', '__proto__'), value);
  fc.assert(
    fc.property(fc.array(row, { maxLength: 4 }), (rows) => {
      const blank = Object.fromEntries(rows.flatMap(Object.keys).map((name) => [name, null]));
      expect(
        fromRows(rows)
          .toArray()
          .map((read) => new Map(Object.entries(read))),
      ).toEqual(rows.map((given) => new Map(Object.entries({ ...blank, ...given }))));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('the last of many rows still counts', () => {
  const rows = [...Array.from({ length: 50_000 }, (_, n) => ({ n })), { n: 'late', extra: 1 }];
  expect(fromRows(rows).offset(49_999).toArray()).toEqual([
    { n: 49_999, extra: null },
    { n: 'late', extra: 1 },
  ]);
});

test.each([null, undefined, NaN, new Date(NaN)])('%s is missing, and leaves the type alone', (missing) => {
  const table = fromRows(rowsOf([missing, 1]));
  expect([table.schema.value.kind, table.toArray()]).toEqual(['number', rowsOf([null, 1])]);
});

test('bigints become numbers, or digits where a number would round one', () => {
  expect(fromRows(rowsOf([1n, 2])).sum('value')).toBe(3);
  expect(fromRows(rowsOf([1n, 2n ** 53n + 1n])).toArray()).toEqual(rowsOf(['1', '9007199254740993']));
});

test('a carried value is a copy, going in and coming out', () => {
  const rows = [{ meta: { at: new Date(1) } }];
  const table = fromRows(rows);
  rows[0].meta.at.setTime(2);
  table.first()!.meta.at.setTime(3);
  expect(table.first()).toEqual({ meta: { at: new Date(1) } });
});

test.each([
  () => 1,
  new Map([[1, 2]]),
  new (class Point {
    x = 1;
  })(),
])('%o is refused, not changed', (value) => {
  expect(() => fromRows(rowsOf([1, value]))).toThrow(/Row 1, column "value"/);
});

test.each([[null], [5], ['text'], [{ id: column.number() }], [[{ a: 1 }, null]], [[[1, 2]]]])(
  '%o is no list of rows',
  (rows) => {
    for (const call of [inferSchema, fromRows] as ((rows: never) => unknown)[]) {
      expect(() => call(rows as never)).toThrow(expect.objectContaining({ code: 'INVALID_VALUE' }));
    }
  },
);

test('a generator is read once, and no rows make an empty table', () => {
  expect(fromRows(rowsOf([1, 2]).values()).count()).toBe(2);
  expect(fromRows([]).toArray()).toEqual([]);
});

test('the movies of vega-datasets keep their numeric titles, and their strings can be searched', () => {
  const movies = JSON.parse(readFileSync('node_modules/vega-datasets/data/movies.json', 'utf8'));
  const table = fromRows(movies);
  expect(table.toArray()).toEqual(movies);
  expect(table.text('Director', 'kubrick').count()).toBe(
    movies.filter((movie) => movie.Director === 'Stanley Kubrick').length,
  );
});

test('the table is typed from the rows', () => {
  const rows: { n: number; name: string; at?: Date; tags: string[] }[] = [
    { n: 1, name: 'a', at: date, tags: [] },
  ];
  const table = fromRows(rows);
  expectTypeOf(table.toArray()).toEqualTypeOf<
    { n: number; name: string; at: Date | null; tags: readonly string[] }[]
  >();
  // @ts-expect-error A text column has no ranges.
  expect(() => table.range('name', [0, 1])).toThrow(/range/);
  const keyed = fromRows({ ...inferSchema(rows), n: column.number({ key: true }) }, rows);
  expect(keyed.get(1)?.name).toBe('a');
});
