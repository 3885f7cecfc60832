import type { Query } from 'rx-sluice';
import { combineLatest, map, type Observable } from 'rxjs';
import { type Items, sumOfIds, tally, topCounts } from './once.js';
import type { Item, schema } from './rows.js';

/** An output of the rows that pass a slider, kept live or worked out again from those rows. */
export interface Output {
  sluice(shown: Query<typeof schema>, items: Items): Observable<number>;
  array(shown: Item[], items: Item[]): number;
}

const FIFTY = Array.from({ length: 50 }, (_, i) => i * 20);

export const LIVE: Record<string, Output> = {
  'sum and min': {
    sluice: (shown) =>
      combineLatest([shown.sum$('id'), shown.min$('score')]).pipe(
        map(([sum, least]) => sum + Math.round(least! * 1e9)),
      ),
    array: (shown) =>
      sumOfIds(shown) +
      Math.round(shown.reduce((least, { score }) => Math.min(least, score), Infinity) * 1e9),
  },
  'top 10 shops': {
    sluice: (shown) =>
      shown
        .facet$('shop', { limit: 10 })
        .pipe(map((buckets) => topCounts(buckets.map(({ count }) => count)))),
    array: (shown) => topCounts(tally(shown.map(({ shop }) => shop)).values()),
  },
  'tag facet': {
    sluice: (shown) =>
      shown.facet$('tags').pipe(map((buckets) => topCounts(buckets.map(({ count }) => count)))),
    array: (shown) => topCounts(tally(shown.flatMap(({ tags }) => [...new Set(tags)])).values()),
  },
  'top 20 with heavy ties': {
    sluice: (shown) => shown.orderBy('tier').orderBy('id').limit(20).rows$().pipe(map(sumOfIds)),
    array: (shown) => sumOfIds(shown.sort((a, b) => a.tier - b.tier || a.id - b.id).slice(0, 20)),
  },
  'window deep into a sparse result': {
    sluice: (shown, items) =>
      shown
        .where({ bonus: { missing: false } })
        .orderBy('id')
        .offset(items.count() / 200)
        .limit(20)
        .rows$()
        .pipe(map(sumOfIds)),
    array: (shown, { length }) =>
      sumOfIds(
        shown
          .filter(({ bonus }) => bonus !== null)
          .sort((a, b) => a.id - b.id)
          .slice(Math.floor(length / 200), Math.floor(length / 200) + 20),
      ),
  },
  'all rows, unordered': {
    sluice: (shown) =>
      shown
        .select(['id'])
        .rows$()
        .pipe(map((rows) => rows.length)),
    array: (shown) => shown.length,
  },
  '50 counts': {
    sluice: (shown) =>
      combineLatest(FIFTY.map((least) => shown.range('bonus', { gte: least }).count$())).pipe(map(topCounts)),
    array: (shown) =>
      topCounts(
        FIFTY.map((least) =>
          shown.reduce((count, { bonus }) => count + Number(bonus !== null && bonus >= least), 0),
        ),
      ),
  },
};
