import { difference, type Table, union } from 'rx-sluice';
import type { Item, schema } from './rows.js';

export type Items = Table<typeof schema>;

/** The same question to a table and to an array. `x` is a random number in `[0, 1)`, new for each call. */
export interface Question {
  sluice(items: Items, x: number): number;
  array(items: Item[], x: number): number;
}

export function sumOfIds(rows: { id: number }[]): number {
  return rows.reduce((sum, { id }) => sum + id, 0);
}

export function tally<T>(values: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

export function topCounts(counts: Iterable<number>): number {
  return [...counts]
    .sort((a, b) => b - a)
    .slice(0, 10)
    .reduce((sum, count) => sum + count, 0);
}

const DAY = 86_400_000;

export const ONCE: Record<string, Question> = {
  'count: distinct floats': {
    sluice: (items, x) => items.range('score', [x / 2, x / 2 + 0.3]).count(),
    array: (items, x) =>
      items.reduce((count, { score }) => count + Number(score >= x / 2 && score <= x / 2 + 0.3), 0),
  },
  'count: union and difference': {
    sluice: (items, x) =>
      difference(
        union(items.range('score', { lt: x }), items.where({ tier: 1 })),
        items.where({ bonus: { missing: false } }),
      ).count(),
    array: (items, x) =>
      items.reduce(
        (count, { score, tier, bonus }) => count + Number((score < x || tier === 1) && bonus === null),
        0,
      ),
  },
  'count: a list of 100 shops': {
    sluice: (items, x) => items.category('shop', shopsFrom(x)).count(),
    array(items, x) {
      const shops = new Set(shopsFrom(x));
      return items.reduce((count, { shop }) => count + Number(shops.has(shop)), 0);
    },
  },
  'count: a tag': {
    sluice: (items, x) => items.category('tags', `tag ${Math.floor(x * 50)}`).count(),
    array(items, x) {
      const tag = `tag ${Math.floor(x * 50)}`;
      return items.reduce((count, { tags }) => count + Number(tags.includes(tag)), 0);
    },
  },
  'count: a range of strings': {
    sluice: (items, x) => items.countWhere({ email: { gte: `user${Math.floor(x * 100)}` } }),
    array(items, x) {
      const first = `user${Math.floor(x * 100)}`;
      return items.reduce((count, { email }) => count + Number(email >= first), 0);
    },
  },
  'exists: no match': {
    sluice: (items, x) => Number(items.exists({ score: { gt: 2 + x } })),
    array: (items, x) => Number(items.some(({ score }) => score > 2 + x)),
  },
  'avg: floats': {
    sluice: (items, x) => Math.round(items.range('score', { gte: x / 2 }).avg('score')! * 1e6),
    array(items, x) {
      let [sum, count] = [0, 0];
      for (const { score } of items) {
        if (score < x / 2) continue;
        sum += score;
        count++;
      }
      return Math.round((sum / count) * 1e6);
    },
  },
  'max: mostly missing': {
    sluice: (items, x) => items.range('score', { gte: x / 2 }).max('bonus') ?? 0,
    array: (items, x) =>
      items.reduce(
        (most, { score, bonus }) => (score >= x / 2 && bonus !== null && bonus > most ? bonus : most),
        0,
      ),
  },
  'facet: top 10 shops': {
    sluice: (items, x) =>
      topCounts(
        items
          .range('score', { gte: x })
          .facet('shop', { limit: 10 })
          .map(({ count }) => count),
      ),
    array: (items, x) =>
      topCounts(tally(items.filter(({ score }) => score >= x).map(({ shop }) => shop)).values()),
  },
  'facet: tags': {
    sluice: (items, x) =>
      topCounts(
        items
          .range('score', { gte: x })
          .facet('tags')
          .map(({ count }) => count),
      ),
    array: (items, x) =>
      topCounts(tally(items.flatMap(({ score, tags }) => (score >= x ? [...new Set(tags)] : []))).values()),
  },
  'histogram: days': {
    sluice: (items, x) =>
      topCounts(
        items
          .range('score', { gte: x })
          .histogram('at', { interval: 'day' })
          .map(({ count }) => count),
      ),
    array: (items, x) =>
      topCounts(
        tally(items.filter(({ score }) => score >= x).map(({ at }) => Math.floor(at / DAY))).values(),
      ),
  },
  'groupBy: distinct shops by tier': {
    sluice: (items, x) =>
      topCounts(
        items
          .range('score', { gte: x })
          .groupBy('tier', { shops: { distinct: 'shop' } })
          .map(({ shops }) => shops),
      ),
    array(items, x) {
      const shops = [new Set(), new Set(), new Set()];
      for (const { score, tier, shop } of items) if (score >= x) shops[tier].add(shop);
      return topCounts(shops.map(({ size }) => size));
    },
  },
  'top 20: heavy ties, two keys': {
    sluice: (items, x) =>
      sumOfIds(items.range('score', { gte: x }).orderBy('tier', 'desc').orderBy('score').limit(20).toArray()),
    array: (items, x) =>
      sumOfIds(
        items
          .filter(({ score }) => score >= x)
          .sort((a, b) => b.tier - a.tier || a.score - b.score)
          .slice(0, 20),
      ),
  },
  'top 20: by a string': {
    sluice: (items, x) =>
      sumOfIds(
        items
          .range('score', [x, x + 0.1])
          .orderBy('email')
          .limit(20)
          .toArray(),
      ),
    array: (items, x) =>
      sumOfIds(
        items
          .filter(({ score }) => score >= x && score <= x + 0.1)
          .sort((a, b) => (a.email < b.email ? -1 : 1))
          .slice(0, 20),
      ),
  },
  'window deep into a sparse result': {
    sluice: (items, x) =>
      sumOfIds(
        items
          .range('bonus', { gte: x * 100 })
          .orderBy('score')
          .offset(items.count() / 50)
          .limit(20)
          .toArray(),
      ),
    array: (items, x) =>
      sumOfIds(
        items
          .filter(({ bonus }) => bonus !== null && bonus >= x * 100)
          .sort((a, b) => a.score - b.score)
          .slice(items.length / 50, items.length / 50 + 20),
      ),
  },
  'indexOf: in order': {
    sluice: (items, x) => items.orderBy('score').indexOf(3 * Math.floor(x * items.count())),
    array(items, x) {
      const id = 3 * Math.floor(x * items.length);
      const own = items.find((item) => item.id === id)!.score;
      return items.reduce((before, { score }) => before + Number(score < own), 0);
    },
  },
  'toJSON and fromJSON': {
    sluice: (items, x) => items.fromJSON(JSON.stringify(items.range('score', [x, x + 0.01]))).count(),
    array(items, x) {
      const [low, high] = JSON.parse(JSON.stringify([x, x + 0.01])) as number[];
      return items.reduce((count, { score }) => count + Number(score >= low && score <= high), 0);
    },
  },
};

function shopsFrom(x: number): string[] {
  return Array.from({ length: 100 }, (_, i) => `shop ${Math.floor(x * 100) + i}`);
}
