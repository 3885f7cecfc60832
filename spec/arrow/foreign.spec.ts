import { readFileSync } from 'node:fs';
import { CompressionType, getCompressionCodec } from '@uwdata/flechette';
import * as arrow from 'apache-arrow';
import { column } from 'rx-sluice';
import { fromArrow } from 'rx-sluice/arrow';
import { expect, test } from 'vitest';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.arrow`, import.meta.url));
const bytesOf = (columns, format = 'file') => arrow.tableToIPC(arrow.tableFromArrays(columns), format);

test.each([
  ['int8', 'number', [-128, null, 127]],
  ['uint32', 'number', [0, null, 2 ** 32 - 1]],
  ['int64', 'number', [1 - 2 ** 53, null, 2 ** 53 - 1]],
  ['longInt64', 'string', ['1', null, '-9007199254740993']],
  ['uint64', 'string', ['1', null, '18446744073709551615']],
  ['half', 'number', [1.5, null, -2]],
  ['float', 'number', [0.5, null, null]],
  ['decimal', 'number', [19.99, null, -0.07]],
  ['longDecimal', 'string', ['1.5', null, '-12345678901234567890.12']],
  ['bool', 'boolean', [true, null, false]],
  ['string', 'text', ['', null, 'Zoë']],
  ['largeString', 'text', ['a', null, 'b']],
  ['stringView', 'text', ['short', null, 'longer than twelve bytes']],
  ['binary', 'text', ['00ff', null, '']],
  ['date32', 'date', [new Date('1969-12-31'), null, new Date('2024-02-29')]],
  ['date64', 'date', [new Date('1969-12-31'), null, new Date('2024-02-29')]],
  ['seconds', 'date', [new Date(-1000), null, new Date(1000)]],
  ['nanoseconds', 'date', [new Date(-1), null, new Date('2024-01-02T03:04:05.678Z')]],
  ['time', 'number', [1, null, 86_399]],
  ['duration', 'number', [1000, null, 0]],
  ['dictionary', 'text', ['b', null, 'a']],
  ['list', 'tags', [['x', 'y'], null, []]],
  ['listWithNull', 'json', [[1, null], null, ['1152921504606846976']]],
  ['pair', 'tags', [[1, 2], null, [3, 4]]],
  ['struct', 'json', [{ n: 1, at: '2024-01-01T00:00:00.000Z' }, null, { n: null, at: null }]],
  ['map', 'json', [{ k: 1 }, null, {}]],
  ['union', 'category', [7, null, '7']],
  ['runs', 'text', ['r', 'r', null]],
  ['nothing', 'category', [null, null, null]],
])("pyarrow's %s column is read as %s", (name, kind, values) => {
  const table = fromArrow(fixture('pyarrow-types'));
  expect(table.toArray().map((row) => row[name])).toEqual(values);
  expect(table.schema[name].kind).toBe(kind);
});

test.each(['lz4', 'zstd'])('a file compressed with %s is read', (codec) => {
  const rows = Array.from({ length: 30_000 }, (_, i) => ({ n: i % 100, word: `w${i % 7}` }));
  expect(fromArrow(fixture(`pyarrow-${codec}`)).toArray()).toEqual(rows);
  expect(getCompressionCodec(CompressionType.ZSTD)).toBeNull();
});

test("polars' views and categories are read", () => {
  expect(fromArrow(fixture('polars')).toArray()).toEqual([
    { name: 'Ann', kind: 'x' },
    { name: null, kind: 'y' },
    { name: 'a name of more than twelve bytes', kind: 'x' },
  ]);
});

test.each(['file', 'stream'])("apache-arrow's %s of several batches is read", (format) => {
  const whole = arrow.tableFromArrays({
    n: Int32Array.of(1, 2, 3),
    word: ['a', null, 'b'],
    ok: [true, false, true],
  });
  const table = fromArrow(arrow.tableToIPC(whole.slice(0, 1).concat(whole.slice(1)), format));
  expect(table.toArray()).toEqual([
    { n: 1, word: 'a', ok: true },
    { n: 2, word: null, ok: false },
    { n: 3, word: 'b', ok: true },
  ]);
});

test('a stream may replace its dictionary between batches', () => {
  const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32(), 0);
  const part = (words) => new arrow.Table({ word: arrow.vectorFromArray(words, type) });
  const table = fromArrow(arrow.tableToIPC(part(['a', 'b']).concat(part(['c', 'a'])), 'stream'));
  expect(table.toArray().map(({ word }) => word)).toEqual(['a', 'b', 'c', 'a']);
});

test('a schema parses, derives and constrains the values, as an insert would', () => {
  const bytes = bytesOf({ id: BigInt64Array.of(1n, 2n), code: Int8Array.of(1, 0) });
  const schema = {
    id: column.number({ key: true }),
    code: column.category({ parse: (code) => ['no', 'yes'][code] }),
    label: column.string({ from: (row) => `${row.id} ${row.code}` }),
  };
  expect(fromArrow(bytes, schema).get(1)).toEqual({ id: 1, code: 'yes', label: '1 yes' });
  expect(() => fromArrow(bytes, { id: schema.id })).toThrow(/Unknown column "code" in the file/);
  expect(() => fromArrow(bytesOf({ id: Float64Array.of(1, NaN) }), { id: schema.id })).toThrow(
    /Row 1.*missing/,
  );
});

test.each(['number', 'category', 'json'])(
  'a %s column refuses an integer that a double would round',
  (kind) => {
    const bytes = bytesOf({ id: BigInt64Array.of(1n, 2n ** 53n + 1n) });
    expect(() => fromArrow(bytes, { id: column[kind]() })).toThrow(
      /Row 1, column "id".*9007199254740993.*string/,
    );
    expect(fromArrow(bytes, { id: column.string() }).toArray()).toEqual([
      { id: '1' },
      { id: '9007199254740993' },
    ]);
  },
);

test('a timestamp that no Date can hold is refused', () => {
  const data = arrow.makeData({
    type: new arrow.TimestampMillisecond(),
    data: BigInt64Array.of(2n ** 63n - 1n),
  });
  const bytes = arrow.tableToIPC(new arrow.Table({ at: arrow.makeVector(data) }));
  expect(() => fromArrow(bytes)).toThrow(/Row 0, column "at".*9223372036854775807/);
});

test('two columns of one name are refused', () => {
  const twice = arrow.tableFromArrays({ a: Int8Array.of(1) }).selectAt([0, 0]);
  expect(() => fromArrow(arrow.tableToIPC(twice))).toThrow(/two columns named "a"/);
});
