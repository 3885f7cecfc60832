import type { Observable } from 'rxjs';
import { type Input, withCurrentValues } from '../reactive/param.js';
import type { Stream } from '../reactive/source.js';
import { fail, show } from '../schema/errors.js';
import type { Fields } from '../schema/fields.js';
import type {
  GroupValue,
  Key,
  KeyOperand,
  Name,
  NameOf,
  Operand,
  Row,
  Schema,
  Value,
} from '../schema/types.js';
import { isObject } from '../schema/values.js';
import type { Answer, Mode, Write } from './backend.js';
import type { Bins } from './bins.js';
import { type Plan, resolve } from './plan.js';
import { aggregateRead, facetRead, groupByRead, histogramRead, indexOfRead, type Read } from './reads.js';
import type { Bin, Bucket, Diff, Explanation } from './results.js';
import { countParam } from './shaping.js';
import { type QueryJson, toJson } from './to-json.js';
import type {
  Aggregated,
  Aggregates,
  FacetOptions,
  Group,
  GroupableName,
  NumericName,
  Patch,
} from './types.js';

type Facet<S extends Schema, C extends Name<S>, A> = (Bucket<GroupValue<S[C]>> & Aggregated<S, A>)[];
type Histogram<S extends Schema, C extends Name<S>, A> = (Bin<Value<S[C]>> & Aggregated<S, A>)[];
type BinsInput<S extends Schema, C extends Name<S>> = Bins<Operand<S[C]>> | Stream<Bins<Operand<S[C]>>>;

/**
 * A query that can be read but no longer narrowed, as `offset` and `limit` give. `R` is the table's row and `Out`
 * the row after `select`. Each read has a live twin ending in `$`, which emits the current result on subscription
 * and then once per change of it.
 */
export abstract class Selection<S extends Schema = Schema, R = Row<S>, Out = R, M extends Mode = 'sync'> {
  readonly #plan: Plan;

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** The description behind a query, for back ends. */
  static planOf(query: unknown): Plan {
    if (isObject(query) && #plan in query) return query.#plan;
    return fail('INVALID_QUERY', `Expected a query, got ${show(query)}.`);
  }

  /** Skips rows. It applies before `limit`, in whichever order they are called. */
  offset(count: Input<number>): Selection<S, R, Out, M> {
    return this.#windowed('offset', count);
  }

  limit(count: Input<number>): Selection<S, R, Out, M> {
    return this.#windowed('limit', count);
  }

  /** Makes rows of these columns alone. */
  select<C extends Name<S>>(columns: C | readonly C[]): Selection<S, R, Pick<Row<S>, C>, M> {
    return this.derive({ ...this.#plan, select: this.#fields.list(columns).map((field) => field.name) });
  }

  count(): Answer<M, number> {
    return this.#once({ kind: 'count' });
  }
  count$(): Observable<number> {
    return this.#live({ kind: 'count' });
  }

  exists(): Answer<M, boolean> {
    return this.#once({ kind: 'exists' });
  }
  exists$(): Observable<boolean> {
    return this.#live({ kind: 'exists' });
  }

  first(): Answer<M, Out | undefined> {
    return this.#once({ kind: 'first' });
  }
  first$(): Observable<Out | undefined> {
    return this.#live({ kind: 'first' });
  }

  toArray(): Answer<M, Out[]> {
    return this.#once({ kind: 'rows' });
  }
  /** A row that has not changed stays the same object from one emission to the next. */
  rows$(): Observable<Out[]> {
    return this.#live({ kind: 'rows' });
  }

  /** Lazy, over the rows as they were when iteration began. */
  [Symbol.iterator](): Iterator<Out> {
    return this.#once({ kind: 'iterate' });
  }

  /** What each step adds, removes and updates. The first diff has every row in `added`. */
  changes$(): Observable<Diff<Out, Key<S>>> {
    return this.#live({ kind: 'changes' });
  }

  /** The exact sum, rounded once; 0 over no values. */
  sum(column: NameOf<S, 'number'>): Answer<M, number> {
    return this.#once(aggregateRead(this.#fields, 'sum', column));
  }
  sum$(column: NameOf<S, 'number'>): Observable<number> {
    return this.#live(aggregateRead(this.#fields, 'sum', column));
  }

  avg(column: NameOf<S, 'number'>): Answer<M, number | null> {
    return this.#once(aggregateRead(this.#fields, 'avg', column));
  }
  avg$(column: NameOf<S, 'number'>): Observable<number | null> {
    return this.#live(aggregateRead(this.#fields, 'avg', column));
  }

  min<C extends NumericName<S>>(column: C): Answer<M, Value<S[C]> | null> {
    return this.#once(aggregateRead(this.#fields, 'min', column));
  }
  min$<C extends NumericName<S>>(column: C): Observable<Value<S[C]> | null> {
    return this.#live(aggregateRead(this.#fields, 'min', column));
  }

  max<C extends NumericName<S>>(column: C): Answer<M, Value<S[C]> | null> {
    return this.#once(aggregateRead(this.#fields, 'max', column));
  }
  max$<C extends NumericName<S>>(column: C): Observable<Value<S[C]> | null> {
    return this.#live(aggregateRead(this.#fields, 'max', column));
  }

  /** The position in the result of the row with this key, or -1. */
  indexOf(key: Input<KeyOperand<S>>): Answer<M, number> {
    return this.#once(indexOfRead(this.#fields, key));
  }
  indexOf$(key: Input<KeyOperand<S>>): Observable<number> {
    return this.#live(indexOfRead(this.#fields, key));
  }

  /** Rows per value: largest count first, ties by value with `null` last. */
  facet<C extends GroupableName<S>, const A extends Aggregates<S> = {}>(
    column: C,
    options?: FacetOptions<S[C], A>,
  ): Answer<M, Facet<S, C, A>> {
    return this.#once(facetRead(this.#fields, column, options));
  }
  facet$<C extends GroupableName<S>, const A extends Aggregates<S> = {}>(
    column: C,
    options?: FacetOptions<S[C], A>,
  ): Observable<Facet<S, C, A>> {
    return this.#live(facetRead(this.#fields, column, options));
  }

  /** Rows per bin `[x0, x1)`. The bins cover the whole table, so that they stay put while filtering. */
  histogram<C extends NumericName<S>, const A extends Aggregates<S> = {}>(
    column: C,
    bins: BinsInput<S, C>,
    aggregates?: A,
  ): Answer<M, Histogram<S, C, A>> {
    return this.#once(histogramRead(this.#fields, column, bins, aggregates));
  }
  histogram$<C extends NumericName<S>, const A extends Aggregates<S> = {}>(
    column: C,
    bins: BinsInput<S, C>,
    aggregates?: A,
  ): Observable<Histogram<S, C, A>> {
    return this.#live(histogramRead(this.#fields, column, bins, aggregates));
  }

  /** One object per combination of values that occurs, ordered by those values. */
  groupBy<C extends GroupableName<S>, const A extends Aggregates<S> = {}>(
    columns: C | readonly C[],
    aggregates?: A,
  ): Answer<M, Group<S, C, A>[]> {
    return this.#once(groupByRead(this.#fields, columns, aggregates));
  }
  groupBy$<C extends GroupableName<S>, const A extends Aggregates<S> = {}>(
    columns: C | readonly C[],
    aggregates?: A,
  ): Observable<Group<S, C, A>[]> {
    return this.#live(groupByRead(this.#fields, columns, aggregates));
  }

  /** Patches the query's rows and says how many there were. Refused if a predicate is off, or there is none. */
  update(patch: Patch<S, R>): Answer<M, number> {
    return this.write({ op: 'update', plan: this.#plan, patch });
  }

  /** Deletes the query's rows and says how many there were. Refused if a predicate is off, or there is none. */
  delete(): Answer<M, number> {
    return this.write({ op: 'delete', plan: this.#plan });
  }

  explain(): Answer<M, Explanation> {
    return this.#plan.backend.explain(this.#plan) as Answer<M, Explanation>;
  }

  /** The query with its inputs' current values, for `table.fromJSON`. */
  toJSON(): QueryJson {
    return toJson(withCurrentValues((read) => resolve(this.#plan, read)));
  }

  protected abstract derive<Derived>(plan: Plan): Derived;

  protected write<T>(write: Write): T {
    return this.#plan.backend.write(write) as T;
  }

  get #fields(): Fields {
    return this.#plan.backend.fields;
  }

  #once<T>(read: Read): T {
    return this.#plan.backend.read(this.#plan, read) as T;
  }

  #live<T>(read: Read): Observable<T> {
    return this.#plan.backend.watch(this.#plan, read) as Observable<T>;
  }

  #windowed(part: 'offset' | 'limit', count: unknown): Selection<S, R, Out, M> {
    if (this.#plan[part])
      fail('INVALID_QUERY', `This query already has its ${part}. Set it on the query before that.`);
    const param = countParam(part, count);
    return this.derive(part === 'limit' ? { ...this.#plan, limit: param } : { ...this.#plan, offset: param });
  }
}
