import { readFileSync } from 'node:fs';
import { tableFromIPC, tableToIPC } from 'apache-arrow';
import fc from 'fast-check';
import { column, defineColumn, fromRows, indexRows, table } from 'rx-sluice';
import { fromArrow, toArrow } from 'rx-sluice/arrow';
import { describe, expect, test } from 'vitest';
import { versionOneTable, withFunctions } from './version-1.js';

const refusal = (code, words = /./) =>
  expect.objectContaining({ name: 'SluiceError', code, message: expect.stringMatching(words) });

function keysOf(query) {
  let keys;
  query
    .changes$()
    .subscribe((diff) => (keys = [...diff.current.keys()]))
    .unsubscribe();
  return keys;
}

describe('a snapshot', () => {
  test('of any rows, after any writes, restores rows, order and serial keys', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('', '\ud800', 'a\udc00', '\ufeffa', '__proto__', 'null'),
    );
    const scalar = fc.oneof(text, fc.double({ noNaN: true }), fc.boolean());
    const values = {
      number: fc.oneof(fc.double(), fc.integer()),
      date: fc.date(),
      category: scalar,
      tags: fc.array(scalar, { maxLength: 3 }),
      boolean: fc.boolean(),
      string: text,
      text,
      json: fc.jsonValue({ maxDepth: 2 }),
    };
    const schema = Object.fromEntries(
      Object.keys(values).map((kind) => [kind, column[kind]({ nullable: true })]),
    );
    const row = fc.record(values, { requiredKeys: [] });
    fc.assert(
      fc.property(fc.array(row, { maxLength: 20 }), row, (rows, patch) => {
        const original = fromRows(schema, rows);
        original.where({ boolean: false }).delete();
        original.where({ number: { gt: 0 } }).update(patch);
        const restored = fromArrow(toArrow(original));
        for (const each of [original, restored]) each.insert(patch);
        expect(restored.toArray()).toStrictEqual(original.toArray());
        expect(keysOf(restored)).toEqual(keysOf(original));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test.each([
    [
      'the committed version 1 file',
      () => readFileSync(new URL('fixtures/version-1.arrow', import.meta.url)),
    ],
    ['a new file', () => toArrow(versionOneTable())],
  ])('in %s brings back values, options and constraints', (_, bytes) => {
    const restored = fromArrow(bytes(), withFunctions);
    const [first] = restored.toArray();
    expect(restored.toArray()).toStrictEqual(versionOneTable().toArray());
    expect([first.cents, first.home.href]).toEqual([150, 'https://example.org/a']);
    expect(keysOf(restored)).toEqual([0, 2, 3]);
    expect(restored.findBy('email', 'b@x').mixed).toBe('2');
    expect(
      restored
        .orderBy('bio')
        .toArray()
        .map(({ bio }) => bio[0]),
    ).toEqual(['z', 'å', 'ö']);
    expect(restored.text('bio', 'the ').count()).toBe(3);

    const row = { email: 'd@x', size: 'M', bio: '', cents: 4 };
    expect(() => restored.insert({ ...row, email: 'a@x' })).toThrow(refusal('DUPLICATE_KEY'));
    expect(() => restored.insert({ ...row, size: 'XL' })).toThrow(refusal('INVALID_VALUE'));
    expect(() => restored.insert({ ...row, bio: null })).toThrow(refusal('INVALID_VALUE'));
    restored.insert(row);
    expect(restored.findBy('email', 'd@x')).toMatchObject({ cents: 400, shout: 'D@X' });
  });

  test('keeps the key, and an index made later, also under the original schema', () => {
    const schema = { id: column.number({ key: true }), email: column.string() };
    const users = fromRows(schema, [{ id: 7, email: 'a' }]);
    users.createUniqueIndex('email');
    for (const restored of [fromArrow(toArrow(users)), fromArrow(toArrow(users), schema)]) {
      restored.upsert({ id: 7, email: 'b' });
      expect(restored.findBy('email', 'b')).toEqual(restored.get(7));
      expect(() => restored.insert({ id: 8, email: 'b' })).toThrow(refusal('DUPLICATE_KEY'));
    }
  });

  test('never reuses the serial key of a deleted row, also after compaction', () => {
    const log = fromRows(
      { n: column.number() },
      Array.from({ length: 2000 }, (_, n) => ({ n })),
    );
    log.where({ n: { ne: 1000 } }).delete();
    const restored = fromArrow(toArrow(log));
    restored.insert({ n: -1 });
    expect(keysOf(restored)).toEqual([1000, 2000]);
    expect(restored.get(1000)).toEqual({ n: 1000 });
  });

  test.each([
    ['parse', column.string({ parse: (raw) => raw.trim() })],
    ['tokenize', column.text({ tokenize: (text) => text.split('/') })],
    ['normalize', column.text({ normalize: (text) => text })],
    ['from', column.string({ from: () => 'a' })],
    [
      'defineColumn',
      defineColumn({
        name: 'string',
        stores: 'string',
        encode: (v: string) => `<${v}`,
        decode: (v) => v.slice(1),
      })(),
    ],
  ])('of a column with %s asks for a schema', (option, name) => {
    const bytes = toArrow(fromRows({ name }, [{ name: 'a' }]));
    expect(() => fromArrow(bytes)).toThrow(
      refusal('INVALID_SCHEMA', new RegExp(`"name".*${option}.*schema`)),
    );
    expect(fromArrow(bytes, { name }).toArray()).toEqual([{ name: 'a' }]);
  });

  test('is validated against a newer schema, whose new columns are derived or missing', () => {
    const bytes = toArrow(fromRows({ n: column.number() }, [{ n: 1 }, { n: 1 }]));
    const added = {
      note: column.text({ nullable: true }),
      twice: column.number({ from: (row) => row.n * 2 }),
    };
    expect(fromArrow(bytes, added).first()).toEqual({ n: 1, note: null, twice: 2 });
    expect(() => fromArrow(bytes, { note: column.text() })).toThrow(refusal('INVALID_SCHEMA', /"note"/));
    expect(() => fromArrow(bytes, { n: column.string() })).toThrow(
      refusal('INVALID_VALUE', /Row 0, column "n"/),
    );
    expect(() => fromArrow(bytes, { n: column.number({ key: true }) })).toThrow(refusal('DUPLICATE_KEY'));
  });

  test('holds no deleted value', () => {
    expect(Buffer.from(toArrow(versionOneTable())).includes('deleted@x')).toBe(false);
  });

  test('keeps odd column names, empty tables and rows without columns', () => {
    const row = JSON.parse('{"__proto__":1,"constructor":"a","":true,"\\ud800":2}');
    expect(Object.entries(fromArrow(toArrow(fromRows([row]))).first())).toEqual(Object.entries(row));
    expect(fromArrow(toArrow(table(versionOneTable().schema)), withFunctions).count()).toBe(0);
    expect(fromArrow(toArrow(fromRows([{}, {}]))).count()).toBe(2);
  });

  test('of a query holds its rows, in its order', () => {
    const query = versionOneTable().where({ size: 'S' }).orderBy('email', 'desc').select(['email']);
    expect(fromArrow(toArrow(query)).toArray()).toEqual([{ email: 'c@x' }, { email: 'a@x' }]);
  });

  test('of indexed objects keeps the properties that the schema lacks', () => {
    const rows = [{ id: 1, note: 'kept', at: new Date(5) }];
    expect(fromArrow(toArrow(indexRows({ id: column.number() }, rows))).toArray()).toEqual(rows);
  });

  test('of inferred bigints needs no schema', () => {
    const restored = fromArrow(toArrow(fromRows([{ small: 5n, long: 2n ** 63n }])));
    restored.insert({ small: 6n, long: 7n });
    expect(() => restored.insert({ small: 2n ** 53n + 1n, long: 8n })).toThrow(refusal('INVALID_VALUE'));
    expect(restored.toArray()).toEqual([
      { small: 5, long: '9223372036854775808' },
      { small: 6, long: '7' },
    ]);
  });

  test('is refused for what it could not restore', () => {
    expect(() => toArrow(fromRows([{ due: new Date(0) }, { due: 'tbd' }]))).toThrow(
      refusal('NOT_SERIALIZABLE', /"due"/),
    );
    const disposed = versionOneTable();
    disposed.dispose();
    expect(() => toArrow(disposed)).toThrow(refusal('DISPOSED'));
    expect(() => toArrow([])).toThrow(refusal('INVALID_QUERY'));
  });

  test('is read from any place in a buffer, and the table keeps no view of it', () => {
    const original = fromRows([{ x: 0.5, s: 'a' }]);
    const bytes = toArrow(original);
    const shifted = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
    const restored = [fromArrow(shifted), fromArrow(bytes.buffer)];
    bytes.fill(0);
    for (const each of restored) expect(each.toArray()).toEqual(original.toArray());
  });
});

describe('apache-arrow', () => {
  const rows = [
    { id: 1, x: 0.5, at: new Date(-1), kind: 'a', name: 'Zoë', ok: true, tags: ['p', 'q'], extra: { n: 1 } },
    { id: 2, x: null, at: null, kind: 'a', name: 'Li', ok: null, tags: null, extra: null },
  ];
  const bytes = toArrow(fromRows(rows));

  test('reads our files as plain Arrow types', () => {
    const read = tableFromIPC(bytes)
      .toArray()
      .map((row) => ({ ...row, tags: row.tags && [...row.tags] }));
    expect(read).toEqual([{ ...rows[0], at: -1, extra: '{"n":1}' }, rows[1]]);
  });

  test('can cut one down, and the result still has our types', () => {
    const rewritten = tableToIPC(tableFromIPC(bytes).slice(0, 1).select(['at', 'extra']), 'file');
    expect(fromArrow(rewritten).toArray()).toEqual([{ at: rows[0].at, extra: { n: 1 } }]);
  });

  test('writing a newer version gets UNSUPPORTED_VERSION', () => {
    const newer = tableFromIPC(bytes);
    newer.schema.metadata.set('sluice:version', '2');
    expect(() => fromArrow(tableToIPC(newer, 'file'))).toThrow(refusal('UNSUPPORTED_VERSION', /Upgrade/));
  });
});
