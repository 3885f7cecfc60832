import { of } from 'rxjs';
import {
  auditDiffs,
  column,
  combine,
  defineIndex,
  difference,
  fromRows,
  highlight,
  intersection,
  LIMITS,
  not,
  split,
  table,
  union,
} from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { sampleRows } from '../arbitraries.js';
import { schemaOf } from '../descriptions.js';
import { expectRefusal, numbers, record } from '../observe.js';

const rows: any = fromRows(schemaOf(), sampleRows(20, 2) as never[]);
const page = rows.limit(5);
const many = (length: number) => Array.from({ length }, (_, i) => i);
const nest = (depth: number, wrap: (query: any) => any) => many(depth).reduce(wrap, rows.where({ id: 1 }));

const REFUSALS: Record<string, [mention: string, attempt: () => unknown][]> = {
  UNKNOWN_COLUMN: [
    ['"wdie"', () => rows.range('wdie', [0, 1])],
    ['"wdie"', () => rows.where({ wdie: 1 })],
    ['"wdie"', () => rows.text(['title', 'wdie'], 'a')],
    ['"wdie"', () => rows.orderBy('wdie')],
    ['"wdie"', () => rows.select(['wdie'])],
    ['"wdie"', () => rows.without('wdie')],
    ['"wdie"', () => rows.facet$('wdie')],
    ['"wdie"', () => rows.groupBy('kind', { total: { sum: 'wdie' } })],
    ['"wdie"', () => rows.findBy('wdie', 1)],
    ['"wdie"', () => rows.updateBy('id', -1, { wdie: 1 })],
    ['"wdie"', () => rows.match(defineIndex({ name: 'x', columns: ['wdie'], where: () => ({}) }), 1)],
    ['"wdie"', () => record<any>(rows.changes$()).values[0].added.column('wdie')],
  ],
  UNKNOWN_OPERATOR: [
    ['"like"', () => rows.where({ title: { like: 'a' } })],
    ['"min"', () => rows.range('wide', { min: 1 })],
    ['"top"', () => rows.facet('kind', { top: 3 })],
    ['"median"', () => rows.groupBy('kind', { middle: { median: 'wide' } })],
    ['"width"', () => rows.histogram('wide', { width: 3 })],
    ['"nulable"', () => column.number({ nulable: true } as never)],
  ],
  WRONG_COLUMN_TYPE: [
    ['"title"', () => rows.range('title', [0, 1])],
    ['"wide"', () => rows.text('wide', 'a')],
    ['"kind"', () => rows.where({ kind: { gt: 'a' } })],
    ['"kind"', () => rows.where({ kind: { all: ['a'] } })],
    ['"extra"', () => rows.category('extra', 1)],
    ['"tags"', () => rows.orderBy('tags')],
    ['"when"', () => rows.sum('when')],
    ['"wide"', () => rows.histogram('wide', { interval: 'day' })],
    ['"flag"', () => rows.createUniqueIndex('flag')],
    ['"tags"', () => rows.createUniqueIndex('tags')],
    ['"title"', () => rows.related('title', rows)],
  ],
  INVALID_VALUE: [
    ['"5"', () => rows.range('wide', ['5', 9])],
    ['NaN', () => rows.range('wide', [NaN, 9])],
    ['[1, 2, 3]', () => rows.range('wide', [1, 2, 3])],
    ['between', () => rows.where({ wide: [1, 2] })],
    ['between', () => rows.where({ when: [1, 2] })],
    ['"soon"', () => rows.where({ when: { gt: 'soon' } })],
    ['"yes"', () => rows.where({ flag: 'yes' })],
    ['array', () => rows.where({ kind: { in: 'a' } })],
    ['true or false', () => rows.where({ kind: { missing: 1 } })],
    ['string', () => rows.text('title', 5)],
    ['function', () => rows.filter('even')],
    ['"down"', () => rows.orderBy('wide', 'down')],
    ['-1', () => rows.limit(-1)],
    ['1.5', () => rows.offset(1.5)],
    ['step', () => rows.histogram('wide', { step: 0 })],
    ['rise', () => rows.histogram('wide', { edges: [2, 1] })],
    ['one of', () => rows.histogram('wide', { step: 1, count: 2 })],
    ['Mars/Olympus', () => rows.histogram('when', { interval: 'day', timeZone: 'Mars/Olympus' })],
    ['"kind"', () => rows.groupBy('kind', { kind: 'count' })],
    ['rows', () => rows.insertMany({ id: 1 })],
    ['object', () => rows.insert(null)],
    ['"3"', () => rows.get('3')],
    ['observable', () => split({} as never)],
    ['observable', () => combine({ count: 5 } as never)],
    ['observable', () => combine(null as never)],
    ['string', () => highlight(5 as never, 'a')],
    ['string', () => highlight('a', 5 as never)],
  ],
  INVALID_QUERY: [
    ['limit', () => page.range('wide', [0, 1])],
    ['limit', () => page.orderBy('wide')],
    ['limit', () => page.without('wide')],
    ['limit', () => union(rows, page)],
    ['limit', () => not(page)],
    ['limit', () => page.limit(2)],
    ['query', () => union(rows, [] as never)],
    ['at least one', () => intersection()],
    ['key', () => rows.related('parent', table({ n: column.number() }))],
  ],
  TABLE_MISMATCH: [union, intersection, difference].map((operator) => [
    'related',
    () => operator(rows, numbers({})),
  ]),
  NOT_UNIQUE: [
    ['"wide"', () => rows.findBy('wide', 1)],
    ['"wide"', () => rows.deleteBy('wide', 1)],
    ['key', () => table({ n: column.number() }).upsert({ n: 1 })],
  ],
  NOT_SERIALIZABLE: [['filter', () => JSON.stringify(not(rows.filter(() => true)))]],
  PREDICATE_OFF: [
    ['clear()', () => rows.delete()],
    ['clear()', () => page.update({ wide: 0 })],
    ['off', () => rows.deleteMany({})],
    ['off', () => rows.deleteMany(of({}))],
    ['"wide"', () => rows.deleteMany({ wide: {} })],
    ['"title"', () => rows.where({ flag: true }).text('title', ' ').delete()],
    ['"kind"', () => difference(rows.where({ flag: true }), rows.category('kind', of(null))).delete()],
    ['"kind"', () => rows.related('parent', rows.category('kind', of(null))).delete()],
  ],
  LIMIT_EXCEEDED: [
    ['"wide"', () => rows.histogram('wide', { step: 1e-9 })],
    ['"wide"', () => rows.histogram('wide', { step: Number.MIN_VALUE, domain: [0, 1] })],
    ['"when"', () => rows.histogram('when', { interval: 'hour', timeZone: 'Asia/Tokyo', domain: [0, 8e15] })],
    ['bins', () => rows.histogram('wide', { count: 1e9 })],
    ['bins', () => rows.histogram('wide', { edges: many(LIMITS.bins + 2) })],
    ['nesting', () => nest(LIMITS.queryDepth + 1, (query) => not(query))],
    ['nesting', () => nest(LIMITS.queryDepth + 1, (query) => rows.related('parent', query))],
    ['terms', () => nest(30, (query) => union(not(query), rows.related('id', query)))],
    ['terms', () => union(...many(LIMITS.queryTerms + 1).map((id) => rows.where({ id })))],
    ['terms', () => rows.where({ friends: { all: many(LIMITS.queryTerms + 1) } })],
    ['list', () => rows.where({ id: { in: Array(LIMITS.listValues + 1) } })],
    ['search', () => rows.text('title', 'a'.repeat(LIMITS.searchLength + 1))],
    ['rows', () => rows.insertMany(Array(2 ** 32 - 1))],
    [
      'JSON',
      () =>
        rows.updateBy('id', 1, { extra: many(LIMITS.jsonDepth + 2).reduce<unknown>((inner) => [inner], 0) }),
    ],
  ],
};

describe.each(Object.entries(REFUSALS))('%s', (code, attempts) => {
  it('names the cause, and leaves the table as it was', () => {
    const before = rows.toArray();
    const diffs = record(rows.changes$());
    for (const [mention, attempt] of attempts) expectRefusal(attempt, code, mention);
    expect([rows.toArray(), diffs.values.length, diffs.error]).toEqual([before, 1, undefined]);
    diffs.subscription.unsubscribe();
  });
});

it('auditDiffs refuses what is not a diff', () => {
  expect(record(of(5 as never).pipe(auditDiffs(() => of(0)))).error).toMatchObject({ code: 'INVALID_VALUE' });
});

it.each([2 ** 30, 2 ** 31, 71_492_951_867_376, Number.MAX_SAFE_INTEGER, Infinity])(
  '%d works as a limit and as an offset',
  (count) => {
    for (const query of [rows, rows.orderBy('wide')]) {
      const windows = [query.limit(count), query.offset(count).limit(1)];
      expect(windows.map((window) => [window.count(), record(window.count$()).values[0]])).toEqual([
        [20, 20],
        [0, 0],
      ]);
    }
  },
);

describe('just within the limits', () => {
  it.each([
    ['depth', () => nest(LIMITS.queryDepth - 2, (query) => not(query)), 1],
    [
      'a union built one operand at a time',
      () => many(500).reduce((all, id) => union(all, rows.where({ id })), rows.where({ id: 0 })),
      20,
    ],
    ['terms', () => union(...many(LIMITS.queryTerms - 2).map((id) => rows.where({ id }))), 20],
    ['a list', () => rows.where({ id: { in: many(200_000) } }), 20],
    ['a search', () => rows.text('title', 'z '.repeat(LIMITS.searchLength / 2)), 0],
  ])('%s works once, live and saved', (_, build, count) => {
    const query = build();
    const live = record(query.count$());
    live.subscription.unsubscribe();
    expect([query.count(), live.values[0], rows.fromJSON(JSON.stringify(query)).count()]).toEqual([
      count,
      count,
      count,
    ]);
  });
});
