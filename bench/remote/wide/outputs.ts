import { combine, type Query, type Row, type Table } from 'rx-sluice';
import { map, type Observable } from 'rxjs';
import type { schema } from '../../wide/rows.js';

type ItemRow = Row<typeof schema>;
export type Items = Table<typeof schema, ItemRow, 'async'>;
type Shown = Query<typeof schema, ItemRow, ItemRow, 'async'>;

/** A result of the rows that pass the slider, in a table of `size` rows. */
interface Output {
  once?: (shown: Shown, size: number, items: Items) => Promise<unknown>;
  live?: (shown: Shown, size: number) => Observable<unknown>;
}

export const FIFTY = Array.from({ length: 50 }, (_, i) => i * 20);
export const DAY = 86_400_000;

/** A third of the way into the rows that have a bonus. */
export function depthOf(size: number): number {
  return Math.floor(size / 200);
}

const ties = (shown: Shown) => shown.orderBy('tier').orderBy('id').limit(20);
const deep = (shown: Shown, size: number) =>
  shown
    .where({ bonus: { missing: false } })
    .orderBy('id')
    .offset(depthOf(size))
    .limit(20);
const sparse = (shown: Shown) => shown.where({ bonus: { missing: false } });

export const OUTPUTS = {
  count: { once: (shown) => shown.count(), live: (shown) => shown.count$() },
  exists: { once: (shown) => shown.exists() },
  first: { once: (shown) => shown.orderBy('id').first() },
  indexOf: { once: (_shown, _size, items) => items.orderBy('score').indexOf(0) },
  'sum of whole numbers': { once: (shown) => shown.sum('id') },
  'avg of distinct floats': { once: (shown) => shown.avg('score'), live: (shown) => shown.avg$('score') },
  'max, mostly missing': { once: (shown) => shown.max('bonus') },
  'facet, top 10 shops': {
    once: (shown) => shown.facet('shop', { limit: 10 }),
    live: (shown) => shown.facet$('shop', { limit: 10 }),
  },
  'facet, all shops': { once: (shown) => shown.facet('shop'), live: (shown) => shown.facet$('shop') },
  'facet of tags': { once: (shown) => shown.facet('tags') },
  'histogram of days': {
    once: (shown) => shown.histogram('at', { interval: 'day' }),
    live: (shown) => shown.histogram$('at', { interval: 'day' }),
  },
  groupBy: { once: (shown) => shown.groupBy('tier', { count: 'count', most: { max: 'score' } }) },
  related: { once: (shown, _, items) => items.related('bonus', shown.range('id', [0, 999])).count() },
  'top 20, heavy ties': { once: (shown) => ties(shown).toArray(), live: (shown) => ties(shown).rows$() },
  'deep window': {
    once: (shown, size) => deep(shown, size).toArray(),
    live: (shown, size) => deep(shown, size).rows$(),
  },
  'rows, 1.5% of all': { once: (shown) => sparse(shown).toArray(), live: (shown) => sparse(shown).rows$() },
  'rows, 30% of all': { once: (shown) => shown.toArray(), live: (shown) => shown.rows$() },
  'keys of diffs': {
    live: (shown) => shown.changes$().pipe(map(({ added, removed }) => [...added.keys(), ...removed.keys()])),
  },
  '50 counts': { live: (shown) => combine(FIFTY.map((gte) => shown.range('bonus', { gte }).count$())) },
} satisfies Record<string, Output>;

export type OutputName = keyof typeof OUTPUTS;

export function outputOf(name: OutputName): Output {
  return OUTPUTS[name];
}

/** A number that depends on a result: a figure, a row, a bucket, or a list of those. */
export function weigh(result: unknown): number {
  if (Array.isArray(result)) return result.reduce((sum: number, item) => (sum + weigh(item)) | 0, 0);
  if (typeof result !== 'object' || result === null) return Math.round(Number(result ?? 0) * 1e5) % 2 ** 31;
  return 'id' in result ? (result.id as number) : (result as { count: number }).count ** 2;
}
