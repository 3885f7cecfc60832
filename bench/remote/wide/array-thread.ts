import { parentPort, workerData } from 'node:worker_threads';
import { type Item, makeItems } from '../../wide/rows.js';
import { type Calls, WIDTH } from './contender.js';
import { DAY, depthOf, FIFTY, type OutputName } from './outputs.js';

/* A worker as one would write it without Sluice: an array of rows, a map for each unique column, and messages. */

let rows: Item[] = [];
const byId = new Map<number, Item>();
const byEmail = new Map<string, Item>();
let drawn = new Set<number>();

function add(row: Item): void {
  if (byId.has(row.id) || byEmail.has(row.email)) throw new Error('Duplicate row.');
  rows.push(row);
  byId.set(row.id, row);
  byEmail.set(row.email, row);
}

function put(row: Item): void {
  if (byId.has(row.id)) Object.assign(byId.get(row.id)!, row);
  else add(row);
}

function forget({ id, email }: Item): void {
  byId.delete(id);
  byEmail.delete(email);
}

function buckets<T>(values: T[]): { value: T; count: number }[] {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return Array.from(counts, ([value, count]) => ({ value, count })).sort((a, b) => b.count - a.count);
}

const sparse = (shown: Item[]): Item[] => shown.filter(({ bonus }) => bonus !== null);
const total = (shown: Item[]): number => shown.reduce((sum, { id }) => sum + id, 0);

const outputs: Record<Exclude<OutputName, 'exists' | 'indexOf'>, (shown: Item[]) => unknown> = {
  count: (shown) => shown.length,
  first: (shown) => shown.reduce((a, b) => (b.id < a.id ? b : a)),
  'sum of whole numbers': total,
  'avg of distinct floats': (shown) => shown.reduce((sum, { score }) => sum + score, 0) / shown.length,
  'max, mostly missing': (shown) => shown.reduce((most, { bonus }) => Math.max(most, bonus ?? 0), 0),
  'facet, top 10 shops': (shown) => buckets(shown.map(({ shop }) => shop)).slice(0, 10),
  'facet, all shops': (shown) => buckets(shown.map(({ shop }) => shop)),
  'facet of tags': (shown) => buckets(shown.flatMap(({ tags }) => [...new Set(tags)])),
  'histogram of days': (shown) => buckets(shown.map(({ at }) => Math.floor(at / DAY))),
  groupBy(shown) {
    const groups = [0, 1, 2].map((tier) => ({ tier, count: 0, most: 0 }));
    for (const { tier, score } of shown) {
      groups[tier].count++;
      groups[tier].most = Math.max(groups[tier].most, score);
    }
    return groups;
  },
  related(shown) {
    const ids = new Set<number | null>(shown.filter(({ id }) => id <= 999).map(({ id }) => id));
    return rows.reduce((count, { bonus }) => count + Number(ids.has(bonus)), 0);
  },
  'top 20, heavy ties': (shown) => shown.sort((a, b) => a.tier - b.tier || a.id - b.id).slice(0, 20),
  'deep window': (shown) =>
    sparse(shown)
      .sort((a, b) => a.id - b.id)
      .slice(depthOf(rows.length), depthOf(rows.length) + 20),
  'rows, 1.5% of all': sparse,
  'rows, 30% of all': (shown) => shown,
  'keys of diffs'(shown) {
    const before = drawn;
    drawn = new Set(shown.map(({ id }) => id));
    return [...[...drawn].filter((id) => !before.has(id)), ...[...before].filter((id) => !drawn.has(id))];
  },
  '50 counts'(shown) {
    const some = sparse(shown);
    return FIFTY.map((least) => some.reduce((count, { bonus }) => count + Number(bonus! >= least), 0));
  },
};

const calls: Calls = {
  connect() {},
  get: (id) => byId.get(id),
  findBy: (email) => byEmail.get(email),
  insert: add,
  upsert: put,
  updateBy: (id, score) => void (byId.get(id)!.score = score),
  deleteBy: (id) => forget(rows.splice(rows.lastIndexOf(byId.get(id)!), 1)[0]),
  insertMany: (added) => added.forEach(add),
  upsertMany: (given) => given.forEach(put),
  updateMany: (tier, bonus) => rows.forEach((row) => row.tier === tier && (row.bonus = bonus)),
  deleteMany: (tier) => void (rows = rows.filter((row) => row.tier !== tier || forget(row))),
  load: (added) => added.forEach(add),
  replaceAll: (given) => (calls.clear(), given.forEach(add)),
  clear() {
    rows = [];
    byId.clear();
    byEmail.clear();
  },
};

function read(name: OutputName, low: number, live?: { isFirst: boolean }): unknown {
  const passes = ({ score }: Item): boolean => score >= low && score <= low + WIDTH;
  if (name === 'exists') return rows.some(passes);
  if (name === 'indexOf') {
    const own = byId.get(0)!.score;
    return rows.reduce((before, { score }) => before + Number(score < own), 0);
  }
  if (live?.isFirst) drawn = new Set();
  const shown = rows.filter(passes);
  return live ? { result: outputs[name](shown), total: total(shown) } : outputs[name](shown);
}

const handlers: Record<string, (...parameters: any[]) => unknown> = { ...calls, read };
calls.load(makeItems(workerData.rows, workerData.seed));
parentPort!.on('message', ([name, parameters]) => parentPort!.postMessage(handlers[name](...parameters)));
