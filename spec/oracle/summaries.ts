import assert from 'node:assert/strict';
import type { Aggregates, Argument, Read, Row } from '../descriptions.js';
import { compareValues, plain } from './predicates.js';

/** The true sum, rounded once. No finite value may have bits below 2 ** -200. */
export function exactSum(values: number[]): number {
  const isSimple = values.every((value) => (value | 0) === value);
  const simple = isSimple ? values : values.filter((value) => !Number.isFinite(value));
  if (isSimple || simple.length > 0) return simple.reduce((sum, value) => sum + value, 0);
  let total = 0n;
  for (const value of values)
    total += Number.isInteger(value) ? BigInt(value) << 200n : BigInt(value * 2 ** 200);
  return Number(`${total * 5n ** 200n}e-200`);
}

function measure(op: string, name: string, rows: Row[]): unknown {
  const values = rows.map((row) => (row[name] === 0 ? 0 : row[name])).filter((value) => value !== null);
  if (op === 'distinct') return new Set(values.map(plain)).size;
  if (op === 'sum') return exactSum(values);
  if (values.length === 0) return null;
  if (op === 'avg') return exactSum(values) / values.length;
  return values.reduce((best, value) => ((op === 'min' ? value < best : value > best) ? value : best));
}

function aggregate(aggregates: Aggregates | undefined, rows: Row[]): Row {
  return Object.fromEntries(
    Object.entries(aggregates ?? {}).map(([name, spec]) => [
      name,
      spec === 'count' ? rows.length : measure(...Object.entries(spec)[0], rows),
    ]),
  );
}

function decode(name: string, value: any): unknown {
  return name === 'when' && value !== null ? new Date(value) : value;
}

/** A row with tags is in the group of each, once. */
function groupsOf(rows: Row[], name: string): Map<unknown, Row[]> {
  const groups = new Map<unknown, Row[]>();
  for (const row of rows) {
    for (const value of Array.isArray(row[name]) ? new Set(row[name]) : [plain(row[name])]) {
      if (!groups.has(value)) groups.set(value, []);
      groups.get(value)!.push(row);
    }
  }
  return groups;
}

function facet(read: Read & { kind: 'facet' }, rows: Row[], all: Row[], keep: unknown[]): Row[] {
  const groups = groupsOf(rows, read.column);
  const countOf = (value: unknown) => groups.get(value)?.length ?? 0;
  const compare = (a: unknown, b: unknown) => countOf(b) - countOf(a) || compareValues(a, b);
  const largest = [...(read.zeros ? groupsOf(all, read.column) : groups).keys()]
    .sort(compare)
    .slice(0, read.limit);
  return [...new Set([...largest, ...keep.map(plain)])].sort(compare).map((value) => ({
    value: decode(read.column, value),
    count: countOf(value),
    ...aggregate(read.aggregates, groups.get(value) ?? []),
  }));
}

function groupBy([name, ...rest]: string[], aggregates: Aggregates | undefined, rows: Row[]): Row[] {
  if (name === undefined) return [aggregate(aggregates, rows)];
  return [...groupsOf(rows, name)]
    .sort(([a], [b]) => compareValues(a, b))
    .flatMap(([value, members]) =>
      groupBy(rest, aggregates, members).map((group) => ({ [name]: decode(name, value), ...group })),
    );
}

/** Steps have at most one decimal, and the only interval is a month in UTC. */
function edgesOver(bins: Row, low: number, high: number, actual: Row[]): number[] {
  const isPast = (edge: number) => (bins.domain ? edge >= high : edge > high);
  if (bins.count) {
    const edges = [...actual.map(({ x0 }) => plain(x0)), plain(actual.at(-1)?.x1)];
    assert(edges[0] <= low && low < edges[1], 'The first bin holds the least value');
    assert(isPast(edges.at(-1)) && edges.at(-2) <= high, 'The last bin holds the greatest value');
    assert(actual.length <= 3 * bins.count + 1, 'There are about as many bins as were asked for');
    return edges;
  }
  const start = new Date(low);
  const edgeAt = bins.step
    ? (n: number) => Number(((Math.floor(low / bins.step) + n) * bins.step).toFixed(1)) + 0
    : (n: number) => Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + n);
  let n = 1;
  while (edgeAt(n) > low) n--;
  const edges = [edgeAt(n)];
  do edges.push(edgeAt(++n));
  while (!isPast(edges.at(-1)!));
  return edges;
}

function histogram(
  read: Read & { kind: 'histogram' },
  rows: Row[],
  all: Row[],
  bins: Row,
  actual: Row[],
): Row[] {
  const name = read.column;
  const finite = (row: Row) => row[name] !== null && Number.isFinite(plain(row[name]));
  const limits =
    bins.edges ?? bins.domain ?? ['min', 'max'].map((op) => measure(op, name, all.filter(finite)));
  const [low, high] = [plain(limits[0]), plain(limits.at(-1))];
  if (low === null) return [];
  const edges: number[] = bins.edges?.map(plain) ?? edgesOver(bins, low, high, actual);
  const members = edges.slice(1).map((): Row[] => []);
  for (const row of rows.filter(finite)) {
    const value = plain(row[name]);
    if (value < low || value > high) continue;
    const above = edges.findIndex((edge) => edge > value);
    members.at(above < 0 ? -1 : above - 1)!.push(row);
  }
  return members.map((held, bin) => ({
    x0: decode(name, edges[bin]),
    x1: decode(name, edges[bin + 1]),
    count: held.length,
    ...aggregate(read.aggregates, held),
  }));
}

/** A summary of `rows`, out of the table's `all`. */
export function summarise(
  read: Read,
  rows: Row[],
  all: Row[],
  valueOf: (argument: Argument | undefined) => any,
  actual: unknown,
): unknown {
  switch (read.kind) {
    case 'facet':
      return facet(read, rows, all, [valueOf(read.keep) ?? []].flat());
    case 'histogram':
      return histogram(read, rows, all, valueOf(read.bins), actual as Row[]);
    case 'groupBy':
      return groupBy(read.columns, read.aggregates, rows);
    default:
      if ('column' in read) return measure(read.kind, read.column, rows);
      return read.kind === 'count' ? rows.length : rows.length > 0;
  }
}
