import fc from 'fast-check';
import { BehaviorSubject, of } from 'rxjs';
import { fromRows, LIMITS, SluiceError, union } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { sampleRows, seeded, settings } from '../arbitraries.js';
import { COLUMNS, INDEXES, schemaOf } from '../descriptions.js';
import { Driver } from '../driver.js';
import { expectRefusal, ids, numbers, record } from '../observe.js';

describe('a saved view', () => {
  it('holds current values, off ones included, and survives a URL', () => {
    const rows = numbers({ a: 1, b: 5, c: Infinity });
    const range = new BehaviorSubject([0, 2]);
    const query = union(rows.range('n', range), rows.category('id', of(null)))
      .orderBy('n', 'desc')
      .select('id')
      .limit(5);
    range.next([3, Infinity]);
    const url = new URLSearchParams({ view: JSON.stringify(query) }).toString();
    const restored = rows.fromJSON(new URLSearchParams(url).get('view'));
    range.next([0, 2]);
    expect(restored.toArray()).toEqual([{ id: 'c' }, { id: 'b' }]);
    expectRefusal(() => restored.delete(), 'PREDICATE_OFF');
  });

  it('of version 1 always opens', () => {
    const saved = `{"version":1,"where":[{"op":"range","column":"n","gt":1,"lte":{"infinity":1}},
      {"op":"not","of":[{"op":"or","of":[{"op":"in","column":"id","values":["c"]},{"op":"off","columns":["n"]}]}]}],
      "orderBy":[["n","desc"]],"offset":1,"limit":2}`;
    expect(ids(numbers({ a: 1, b: 2, c: 3, d: 4, e: 5 }).fromJSON(saved))).toBe('db');
  });

  it('says what it needs, or that it is too new', () => {
    const [rows, other] = [numbers({ a: 1, b: 2 }), numbers({ b: 0 })];
    const saved = rows.related('id', other).toJSON();
    expectRefusal(() => rows.fromJSON(saved), 'INVALID_QUERY', '{ related }');
    expect(ids(rows.fromJSON(saved, { related: { id: other } }))).toBe('b');
    expectRefusal(() => rows.fromJSON({ ...saved, version: 2 }), 'UNSUPPORTED_VERSION');
    expectRefusal(() => rows.fromJSON('{"version":'), 'INVALID_QUERY', 'JSON');
  });

  it('is refused when it is too deep, too large or cyclic', () => {
    const cyclic = { op: 'not', of: [] as unknown[] };
    cyclic.of.push(cyclic);
    const doubling = Array.from({ length: 40 }).reduce((term) => ({ op: 'or', of: [term, term] }), {
      op: 'all',
    });
    const views = [
      { version: 1, where: [cyclic] },
      { version: 1, where: [doubling] },
      `{"version":1,"where":[${'{"op":"not","of":['.repeat(2000)}${']}'.repeat(2000)}]}`,
      ' '.repeat(LIMITS.savedViewLength + 1),
    ];
    for (const view of views) expectRefusal(() => numbers({}).fromJSON(view), 'LIMIT_EXCEEDED');
  });
});

describe('malformed input gives a SluiceError or a query that works', () => {
  const rows: any = fromRows(schemaOf(), sampleRows(40, 3) as never[]);
  const WORDS =
    'op of column columns values text means index value query self infinity version where orderBy limit select';
  const OPERATORS =
    'eq ne gt gte lt lte between in notIn all search missing and or not off range match related __proto__ toString';
  const word = fc.constantFrom(...COLUMNS, ...`${WORDS} ${OPERATORS}`.split(' '));
  const junk = fc.oneof(
    word,
    fc.anything({
      maxDepth: 2,
      maxKeys: 3,
      key: word,
      values: [word, fc.double(), fc.nat(9), fc.boolean(), fc.constantFrom(null, undefined)],
    }),
    fc.anything({
      maxDepth: 1,
      withBigInt: true,
      withDate: true,
      withSet: true,
      withMap: true,
      withTypedArray: true,
      withSparseArray: true,
      withNullPrototype: true,
      withBoxedValues: true,
    }),
    fc.constantFrom(Symbol('odd'), () => {}),
  );

  function expectSound(build: () => any): void {
    let query;
    try {
      query = build();
      query.count();
    } catch (error) {
      if (error instanceof SluiceError) return;
      throw error;
    }
    const live = record(query.rows$());
    live.subscription.unsubscribe();
    expect(live.values).toEqual([query.toArray()]);
    expect(rows.fromJSON(JSON.stringify(query), { indexes: Object.values(INDEXES) }).toArray()).toEqual(
      live.values[0],
    );
  }

  /** Every place in a JSON value, as its parent and its name there. */
  const placesIn = (json: any): [any, string][] =>
    typeof json === 'object' && json
      ? Object.keys(json).flatMap((name) => [[json, name], ...placesIn(json[name])])
      : [];

  it('in fromJSON', () => {
    const uses = ({ kind, index }: { kind: string; index?: string }) =>
      kind !== 'filter' && index !== 'length';
    const saved = settings({ size: 40, uses }).chain(({ inputs, views }) =>
      views.map((view) => JSON.stringify(new Driver([rows], inputs).query(view))),
    );
    const faults = fc.array(fc.tuple(fc.nat(), fc.option(junk, { nil: undefined })), {
      minLength: 25,
      maxLength: 25,
    });
    const property = fc.property(saved, faults, (text, changes) => {
      for (const [place, replacement] of changes) {
        const root = { view: JSON.parse(text) };
        const places = placesIn(root);
        const [parent, name] = places[place % places.length];
        if (replacement === undefined) delete parent[name];
        else parent[name] = replacement;
        expectSound(() => rows.fromJSON(root.view));
      }
    });
    fc.assert(property, { ...seeded(60), endOnFailure: true });
  });

  it('in where, constant or emitted', () => {
    const condition = fc.oneof(
      junk,
      fc.dictionary(fc.constantFrom(...OPERATORS.split(' ')), junk, { maxKeys: 1 }),
    );
    const conditions = fc.oneof(
      junk,
      fc.dictionary(fc.constantFrom(...COLUMNS), condition, { minKeys: 1, maxKeys: 1 }),
    );
    const property = fc.property(conditions, fc.boolean(), (given, isEmitted) =>
      expectSound(() => rows.where(isEmitted ? of(given) : given)),
    );
    fc.assert(property, seeded(2500));
  });

  it('in the other predicates, and in rows', () => {
    const method = fc.constantFrom(
      'range',
      'category',
      'text',
      'orderBy',
      'select',
      'limit',
      'related',
      'match',
      'without',
    );
    fc.assert(
      fc.property(method, junk, junk, (name, first, second) => expectSound(() => rows[name](first, second))),
      seeded(1000),
    );

    const written = fc.property(word, junk, (name, value) => {
      const before = rows.get(1);
      try {
        rows.upsertMany([
          { ...before, wide: 7 },
          { ...rows.get(2), [name]: value },
        ]);
        rows.replaceAll(sampleRows(40, 3));
      } catch (error) {
        expect(error).toBeInstanceOf(SluiceError);
      }
      expect([rows.get(1), rows.count()]).toEqual([before, 40]);
    });
    fc.assert(written, seeded(500));
  });
});
