import {
  auditDiffs,
  batch,
  column,
  combine,
  defineIndex,
  fromRows,
  highlight,
  indexRows,
  inferSchema,
  intersection,
  not,
  split,
  type Table,
} from 'rx-sluice';
import { BehaviorSubject, Subject } from 'rxjs';
import { sumOfIds } from './once.js';
import { type Item, schema as itemSchema } from './rows.js';

export const schema = { ...itemSchema, title: column.text() };
export type Titled = Item & { title: string };

/** What an app without Sluice would keep beside its array, for lookups and writes. */
export type ByKey = Map<number, Titled>;

/** Sets a call up, untimed, and returns it. `x` is a random number in `[0, 1)`, new for each call. */
type SetUp<Data> = (data: Data, rows: readonly Titled[]) => (x: number) => number;

export interface Call {
  sluice: SetUp<Table<typeof schema>>;
  byHand: SetUp<ByKey>;
  /** It makes or goes through a whole table of rows, and so is timed less often. */
  isBulk?: boolean;
}

const rowAt = (rows: readonly Titled[], x: number): Titled => rows[Math.floor(x * rows.length)];
const wordsAt = (rows: readonly Titled[], x: number): string =>
  rowAt(rows, x).title.split(' ', 2).join(' ').slice(0, -1);
const hundredth = (rows: readonly Titled[], x: number): Titled[] =>
  rows
    .slice(Math.floor(x * 0.9 * rows.length))
    .slice(0, rows.length / 100)
    .map((row) => ({ ...row, score: x }));

function countOf(items: Iterable<Titled>, test: (item: Titled) => boolean): number {
  let count = 0;
  for (const item of items) if (test(item)) count++;
  return count;
}

const near = defineIndex({
  name: 'near',
  columns: ['score'],
  where: (score: number) => ({ score: { between: [score - 0.01, score + 0.01] } }),
});

/** The calls that no other benchmark times. Writes come last, as they change the rows. */
export const CALLS: Record<string, Call> = {
  inferSchema: {
    sluice: (_, rows) => () => Object.keys(inferSchema(rows)).length,
    byHand: (_, rows) => () => {
      const types: Record<string, Set<string>> = {};
      for (const row of rows)
        for (const name in row) (types[name] ??= new Set()).add(typeof row[name as 'id']);
      return Object.keys(types).length;
    },
    isBulk: true,
  },
  indexRows: {
    sluice: (_, rows) => () =>
      indexRows({ id: schema.id, score: schema.score, shop: schema.shop }, rows).count(),
    byHand: (_, rows) => () => new Map(rows.map((row) => [row.id, row])).size,
    isBulk: true,
  },
  text: {
    sluice: (items, rows) => (x) => items.text('title', wordsAt(rows, x)).count(),
    byHand: (_, rows) => (x) => {
      const [whole, begun] = wordsAt(rows, x)
        .split(' ')
        .map((word, i) => new RegExp(`\\b${word}${i ? '' : '\\b'}`, 'i'));
      return countOf(rows, ({ title }) => whole.test(title) && begun.test(title));
    },
  },
  highlight: {
    sluice: (_, rows) => (x) =>
      Math.min(2, highlight(rowAt(rows, x).title, `${rowAt(rows, x).title.split(' ')[0]} `).length),
    byHand: (_, rows) => (x) => {
      const { title } = rowAt(rows, x);
      return Math.min(2, [...title.matchAll(new RegExp(`\\b${title.split(' ')[0]}\\b`, 'gi'))].length);
    },
  },
  'intersection and not': {
    sluice: (items) => (x) =>
      intersection(items.range('score', { lt: x }), not(items.where({ tier: 1 }))).count(),
    byHand: (_, rows) => (x) => countOf(rows, ({ score, tier }) => score < x && tier !== 1),
  },
  match: {
    sluice: (items) => (x) => items.match(near, x).count(),
    byHand: (_, rows) => (x) => countOf(rows, ({ score }) => score >= x - 0.01 && score <= x + 0.01),
  },
  related: {
    sluice: (items, rows) => {
      const names = [...new Set(rows.map(({ shop }) => shop))];
      const shops = fromRows(
        { name: column.string({ key: true }), rank: column.number() },
        names.map((name, i) => ({ name, rank: i / names.length })),
      );
      return (x) => items.related('shop', shops.range('rank', { lt: x })).count();
    },
    byHand: (_, rows) => {
      const names = [...new Set(rows.map(({ shop }) => shop))];
      return (x) => {
        const chosen = new Set(names.filter((_, i) => i / names.length < x));
        return countOf(rows, ({ shop }) => chosen.has(shop));
      };
    },
  },
  'first and iteration, stopped early': {
    sluice: (items) => (x) => {
      let seen = 0;
      for (const { id } of items.range('bonus', { gte: x * 900 })) if (++seen === 10) return id;
      return items.firstWhere({ tier: 1 })!.id;
    },
    byHand: (_, rows) => (x) => {
      let seen = 0;
      for (const { id, bonus } of rows) if (bonus !== null && bonus >= x * 900 && ++seen === 10) return id;
      for (const { id, tier } of rows) if (tier === 1) return id;
      return 0;
    },
  },
  get: {
    sluice: (items, rows) => (x) => items.get(rowAt(rows, x).id)!.tier,
    byHand: (items, rows) => (x) => items.get(rowAt(rows, x).id)!.tier,
  },
  'explain, beside its counts': {
    sluice: (items) => (x) => items.range('score', { lt: x }).where({ tier: 1 }).explain().size!,
    byHand: (_, rows) => (x) => countOf(rows, ({ score, tier }) => score < x && tier === 1),
  },
  'split and combine': {
    sluice: (items) => {
      const form = new BehaviorSubject({ score: [0, 1], tier: 0 });
      const { score, tier } = split(form);
      const shown = items.range('score', score).category('tier', tier);
      let latest = 0;
      combine([shown.count$(), shown.exists$()] as const).subscribe(
        ([count, any]) => (latest = count + Number(any)),
      );
      return (x) => (form.next({ score: [x, 1], tier: Math.floor(x * 3) }), latest);
    },
    byHand: (_, rows) => (x) => {
      const count = countOf(rows, ({ score, tier }) => score >= x && tier === Math.floor(x * 3));
      return count + Math.sign(count);
    },
  },
  'batch and auditDiffs, to keys': {
    sluice: (items) => {
      const [slider, frame] = [new BehaviorSubject([0, 0]), new Subject<void>()];
      let latest = 0;
      items
        .range('score', slider)
        .changes$()
        .pipe(auditDiffs(() => frame))
        .subscribe(({ added }) => (latest = Array.from(added.keys()).length));
      frame.next();
      return (x) => {
        latest = 0;
        slider.next([0, 0.5]);
        batch(() => slider.next([x, x + 0.01]));
        frame.next();
        return latest;
      };
    },
    byHand: (_, rows) => {
      let shown = new Set<number>();
      return (x) => {
        const before = shown;
        shown = new Set();
        for (const { id, score } of rows) if (score >= x && score <= x + 0.01) shown.add(id);
        return [...shown].filter((id) => !before.has(id)).length;
      };
    },
  },
  'createUniqueIndex, rolled back': {
    sluice: (items) => () => {
      const undo = new Error('Undo');
      try {
        items.transaction(() => {
          items.createUniqueIndex('score');
          throw undo;
        });
      } catch (error) {
        if (error !== undo) throw error;
      }
      return items.count();
    },
    byHand: (_, rows) => () => new Set(rows.map(({ score }) => score)).size,
    isBulk: true,
  },
  'upsertMany, a hundredth': {
    sluice: (items, rows) => (x) => (items.upsertMany(hundredth(rows, x)), items.count()),
    byHand: (items, rows) => (x) => (hundredth(rows, x).forEach((row) => items.set(row.id, row)), items.size),
  },
  'updateMany, a third': {
    sluice: (items) => (x) => items.updateMany({ tier: 1 }, { score: x }),
    byHand: (items) => (x) =>
      countOf(
        items.values(),
        (item) => item.tier === 1 && items.set(item.id, { ...item, score: x }).size > 0,
      ),
    isBulk: true,
  },
  'replaceAll, mostly the same': {
    sluice: (items, rows) => () => (items.replaceAll(rows), items.count()),
    byHand: (items, rows) => () => {
      items.clear();
      for (const row of rows) items.set(row.id, row);
      return items.size;
    },
    isBulk: true,
  },
  'deleteMany, a shop': {
    sluice: (items, rows) => (x) => items.deleteMany({ shop: rowAt(rows, x).shop }),
    byHand: (items, rows) => (x) => {
      const { shop } = rowAt(rows, x);
      return countOf(items.values(), (item) => item.shop === shop && items.delete(item.id));
    },
  },
  'clear and insertMany': {
    sluice: (items, rows) => () => (
      items.clear(),
      items.insertMany(rows),
      sumOfIds(items.limit(3).toArray())
    ),
    byHand: (items, rows) => () => {
      items.clear();
      for (const row of rows) items.set(row.id, { ...row });
      return new Set(rows.map(({ email }) => email)).size && sumOfIds(rows.slice(0, 3));
    },
    isBulk: true,
  },
};
