import fc from 'fast-check';
import MiniSearch from 'minisearch';
import { BehaviorSubject } from 'rxjs';
import { column, defineIndex, type IndexDefinition, table, transaction } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { seeded } from '../arbitraries.js';
import type { Row } from '../descriptions.js';
import { expectRefusal, ids, numbers, record } from '../observe.js';
import { Replay } from '../replay.js';

const code = fc.constantFrom('ORD', 'LAX', 'SEA', 'JFK');
const degrees = (most: number) => fc.integer({ min: -most, max: most });
const rowOf = fc.record(
  {
    id: fc.nat(99),
    origin: code,
    destination: code,
    lat: degrees(90),
    lon: degrees(180),
    title: fc.constantFrom('harbour lights', 'harbor', 'garden', 'warden of lights'),
  },
  { noNullPrototype: true },
);

const FUZZY_MATCHES: Record<string, RegExp> = {
  harbour: /harbou?r/,
  garden: /[gw]arden/,
  'harbor light': /harbour lights/,
  ' ': /./,
};

/** The recipes of docs/extending.md, each with its inputs and what it means for one row. */
const RECIPES: Record<
  string,
  [IndexDefinition<any, any>, fc.Arbitrary<any>, (row: Row, input: any) => boolean]
> = {
  'a category across columns': [
    defineIndex({
      name: 'airport',
      columns: ['origin', 'destination'],
      where: (codes: string[]) => [{ origin: codes }, { destination: codes }],
    }),
    fc.array(code, { maxLength: 2 }),
    (row, codes) => codes.includes(row.origin) || codes.includes(row.destination),
  ],
  'a bounding box': [
    defineIndex({
      name: 'box',
      columns: ['lat', 'lon'],
      where({ south, north, west, east }: Record<string, number>) {
        const spans = west <= east ? [{ gte: west, lte: east }] : [{ gte: west }, { lte: east }];
        return spans.map((lon) => ({ lat: { between: [south, north] }, lon }));
      },
    }),
    fc.record({
      south: fc.integer({ min: -90, max: 0 }),
      north: fc.nat(90),
      west: degrees(180),
      east: degrees(180),
    }),
    ({ lat, lon }, { south, north, west, east }) =>
      lat >= south &&
      lat <= north &&
      (west <= east ? lon >= west && lon <= east : lon >= west || lon <= east),
  ],
  MiniSearch: [
    defineIndex({
      name: 'fuzzy',
      columns: ['title'],
      isOff: (text: string) => text.trim() === '',
      create() {
        const engine = new MiniSearch({ fields: ['title'] });
        return {
          add: (id, row) => engine.add({ ...row, id }),
          remove: (id, row) => engine.remove({ ...row, id }),
          search: (text: string) =>
            engine.search(text, { fuzzy: 0.2, combineWith: 'AND' }).map(({ id }) => id),
        };
      },
    }),
    fc.constantFrom(...Object.keys(FUZZY_MATCHES)),
    ({ title }, text) => FUZZY_MATCHES[text].test(title),
  ],
};

it.each(Object.entries(RECIPES))(
  '%s follows inputs, writes, rollbacks and compaction',
  (_, [index, inputs, matches]) => {
    const batch = fc.uniqueArray(rowOf, { minLength: 20, maxLength: 40, selector: ({ id }) => id });
    const steps = fc.array(fc.tuple(inputs, batch, fc.nat(99)), { minLength: 25, maxLength: 25 });
    const property = fc.property(steps, (drawn) => {
      const [text, number] = [column.category(), column.number()];
      const rows = table({
        id: column.number({ key: true }),
        origin: text,
        destination: text,
        lat: number,
        lon: number,
        title: column.string(),
      });
      const input = new BehaviorSubject(drawn[0][0]);
      const query = rows.match(index, input);
      const diffs = record(query.changes$());
      const replay = new Replay();
      const check = () => {
        for (const diff of diffs.values.splice(0)) replay.apply(diff);
        const expected = rows.toArray().filter((row) => matches(row, input.value));
        expect([[...replay.rows.values()], query.toArray()]).toEqual([expected, expected]);
      };
      for (const [value, upserted, deleted] of drawn) {
        input.next(value);
        check();
        rows.upsertMany(upserted);
        rows.deleteBy('id', deleted);
        check();
        expectRefusal(() => transaction(() => [rows.clear(), query.count(), rows.delete()]), 'PREDICATE_OFF');
      }
    });
    fc.assert(property, { ...seeded(2), endOnFailure: true });
  },
);

describe('a custom index', () => {
  it('may turn to another column with each input', () => {
    const rows = table({ x: column.number(), y: column.number() });
    rows.insertMany(Array.from({ length: 100 }, (_, x) => ({ x, y: 99 - x })));
    const axis = new BehaviorSubject('x');
    const low = defineIndex({
      name: 'low',
      columns: ['x', 'y'],
      where: (name: string) => ({ [name]: { lt: 10 } }),
    });
    const least = record(rows.match(low, axis).min$('x'));
    axis.next('y');
    expect(least.values).toEqual([0, 90]);
  });

  it('is dropped by without only when all its columns are named', () => {
    const both = defineIndex({ name: 'both', columns: ['id', 'n'], where: (n: number) => ({ id: 'a', n }) });
    const query = numbers({ a: 1, b: 1 }).match(both, 1);
    expect([ids(query.without('n')), ids(query.without('n', 'id'))]).toEqual(['a', 'ab']);
  });

  it('is refused if it is incomplete, or returns an id that it was not given', () => {
    expectRefusal(() => defineIndex({ name: 'idle', columns: [] } as never), 'INVALID_SCHEMA');
    const wild = defineIndex({
      name: 'wild',
      columns: ['n'],
      create: () => ({ add() {}, remove() {}, search: (id: number) => [id] }),
    });
    expectRefusal(() => numbers({ a: 1 }).match(wild, 7).count(), 'INVALID_VALUE', '"wild"');
  });
});
