import { type Plan, predicateOf, readResolved, type Window, windowOf } from '../query/plan.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import { EXACT, type Hit, pathOf, SERIAL } from './documents.js';
import { type Dsl, dslOf, every, none, refuseCollated, some } from './query-dsl.js';
import type { Found, Searcher } from './searcher.js';

/** The default of `index.max_result_window`: how far one search can reach. */
const PAGE = 10_000;
/** How many rows are asked for before it is known whether a result takes several pages. */
const PROBE = 100;

interface SortPath {
  readonly path: string;
  readonly descending?: boolean;
}

/** The rows of a resolved plan, on the cluster. */
export class Result {
  readonly fields: Fields;
  readonly window: Window;
  /** What selects the rows, before the window. */
  readonly query: Dsl;
  private readonly searcher: Searcher;
  /** A total order. Two writers may give the same serial number, so the key comes last. */
  private readonly order: readonly SortPath[];

  constructor(searcher: Searcher, fields: Fields, plan: Plan) {
    this.fields = fields;
    this.window = windowOf(plan, readResolved);
    this.query = dslOf(fields, predicateOf(plan));
    this.searcher = searcher;
    const sorted = this.window.order.map(({ column, descending }) => {
      refuseCollated(fields.get(column));
      return { path: pathOf(fields.get(column)), descending };
    });
    const order = [...sorted, { path: SERIAL }, ...(fields.key ? [{ path: pathOf(fields.key) }] : [])];
    this.order = order.filter(({ path }, i) => order.findIndex((key) => key.path === path) === i);
  }

  /** The window's rows, with these columns. Without any they come whole and with their versions, for a write. */
  hits(columns?: readonly Field[]): Promise<Hit[]> {
    const { offset, limit } = this.window;
    const shape = columns ? this.sourceWith(columns) : { seq_no_primary_term: true };
    return this.slice(offset, offset + limit, shape);
  }

  /** What selects just the window's rows: those from its first on, and before the one that follows it. */
  async windowQuery(): Promise<Dsl> {
    const { offset, limit } = this.window;
    const rowAt = async (position: number): Promise<Hit | undefined> =>
      position === Infinity ? undefined : (await this.slice(position, position + 1, this.sourceWith([])))[0];
    const [first, beyond] = await Promise.all([offset > 0 && rowAt(offset), rowAt(offset + limit)]);
    if (first === undefined) return some([]);
    return every(
      this.query,
      ...(first ? [none(this.before(first))] : []),
      ...(beyond ? [this.before(beyond)] : []),
    );
  }

  /** What selects the rows that sort before this one: by the first key, by the second, and so on. None overlap. */
  waysBefore({ _source: source }: Hit): Dsl[] {
    const ties: Dsl[] = [];
    return this.order.map(({ path, descending }) => {
      const value = source[path] ?? null;
      const exists = { exists: { field: path } };
      const isEarlier =
        value === null ? exists : { range: { [path]: { [descending ? 'gt' : 'lt']: value } } };
      const way = every(...ties, isEarlier);
      ties.push(value === null ? none(exists) : { term: { [path]: value } });
      return way;
    });
  }

  private before(hit: Hit): Dsl {
    return some(this.waysBefore(hit));
  }

  private sourceWith(columns: readonly Field[]): object {
    return { _source: [...new Set([...columns.map(pathOf), ...this.order.map(({ path }) => path), EXACT])] };
  }

  private async slice(from: number, to: number, shape: object): Promise<Hit[]> {
    if (from >= to) return [];
    const sort = this.order.map(({ path, descending }) => ({
      [path]: { order: descending ? 'desc' : 'asc', missing: '_last' },
    }));
    const search = { sort, track_total_hits: false, query: this.query, ...shape };
    return (await this.inOnePage(search, from, to)) ?? this.inPages(search, from, to);
  }

  /** Gives nothing if the rows reach beyond the first page. */
  private async inOnePage(search: object, from: number, to: number): Promise<Hit[] | undefined> {
    const upTo = async (end: number, more?: object): Promise<Found['hits']> =>
      (await this.searcher.search({ ...search, from, size: end - from, ...more })).hits;
    if (to <= PAGE) return (await upTo(to)).hits;
    if (from + PROBE > PAGE) return undefined;
    const probe = await upTo(from + PROBE, { track_total_hits: PAGE });
    if (probe.hits.length < PROBE) return probe.hits;
    if (probe.total.value >= PAGE) return undefined;
    const { hits } = await upTo(PAGE);
    return from + hits.length < PAGE ? hits : undefined;
  }

  private async inPages(search: object, from: number, to: number): Promise<Hit[]> {
    const kept: Hit[] = [];
    await this.searcher.inSnapshot(async (ask) => {
      // A page starts at the last row of the one before, as `search_after` cannot name every missing value.
      for (let start = 0, query = this.query; ; start += PAGE - 1) {
        const skipped = Math.min(Math.max(from - start, 0), PAGE - 1);
        const size = Math.min(to - start, PAGE) - skipped;
        const { hits } = (await ask({ ...search, query, from: skipped, size })).hits;
        if (to - start <= PAGE || hits.length < size) return void kept.push(...hits);
        query = every(this.query, none(this.before(hits.pop()!)));
        kept.push(...hits);
      }
    });
    return kept;
  }
}
