import type { Input } from '../reactive/param.js';
import type { Stream } from '../reactive/source.js';
import type { Fields } from '../schema/fields.js';
import type { Name, NameOf, Operand, Row, Schema } from '../schema/types.js';
import { narrow, refuseWindowed, widen } from './algebra.js';
import type { Mode } from './backend.js';
import type { IndexDefinition } from './define-index.js';
import type { Plan } from './plan.js';
import * as predicates from './predicates.js';
import { Selection } from './selection.js';
import { orderClause } from './shaping.js';
import type { Term } from './term.js';
import type {
  CategoryInput,
  Direction,
  GroupableName,
  NumericName,
  Order,
  RangeInput,
  WhereInput,
} from './types.js';

/**
 * An immutable description of some of a table's rows. Building one does no work. Each input is a constant or an
 * observable; an emitted `null` or `undefined` switches its predicate off.
 */
export class Query<S extends Schema = Schema, R = Row<S>, Out = R, M extends Mode = 'sync'> extends Selection<
  S,
  R,
  Out,
  M
> {
  /** `[a, b]` includes both ends, in either order. An emitted null end is open. */
  range<C extends NumericName<S>>(column: C, input: RangeInput<Operand<S[C]>>): Query<S, R, Out, M> {
    return this.#narrow([predicates.range(this.#fields, column, input)]);
  }

  /** One value, or any of a list. `[]` matches nothing and `[null]` matches missing values. */
  category<C extends GroupableName<S>>(column: C, input: CategoryInput<Operand<S[C]>>): Query<S, R, Out, M> {
    return this.#narrow([predicates.category(this.#fields, column, input)]);
  }

  /** Every word must occur; the last matches as a prefix unless the input ends in white space. */
  text(columns: NameOf<S, 'text'> | readonly NameOf<S, 'text'>[], input: Input<string>): Query<S, R, Out, M> {
    return this.#narrow([predicates.text(this.#fields, columns, input)]);
  }

  /** All the conditions must hold. The object, or any one condition, may be an observable. */
  where(input: WhereInput<S>): Query<S, R, Out, M> {
    return this.#narrow(predicates.where(this.#fields, input));
  }

  /** The function sees only rows that pass the chain's other predicates and earlier filters. Keep it pure. */
  filter(input: Input<(row: R) => unknown>): Query<S, R, Out, M> {
    return this.#narrow([predicates.filter(input)]);
  }

  /** Rows whose column, a key or tags of keys, names a row of `query`, in this table or another. */
  related<T extends Schema, TR, TOut>(
    column: GroupableName<S>,
    query: Selection<T, TR, TOut, M>,
  ): Query<S, R, Out, M> {
    return this.#narrow([
      predicates.related(Selection.planOf(this).backend, column, Selection.planOf(query)),
    ]);
  }

  /** Rows that a custom index from `defineIndex` finds. */
  match<V>(
    index: IndexDefinition<V, string> & { columns: readonly Name<S>[] },
    input: Input<NoInfer<V>>,
  ): Query<S, R, Out, M> {
    return this.#narrow([predicates.match(this.#fields, index, input)]);
  }

  /**
   * Widens the query, as the base of a cross-filtered chart. It drops each top-level term that concerns only the
   * named columns or is fed only by the given observables.
   */
  without(...columnsOrInputs: (Name<S> | Stream<unknown>)[]): Query<S, R, Out, M> {
    return this.derive(widen(Selection.planOf(this), columnsOrInputs));
  }

  /** Chain it, or give a list, for more keys. Missing values come last, and ties keep insertion order. */
  orderBy(order: Input<Order<S>>, direction?: Input<Direction>): Query<S, R, Out, M> {
    const plan = Selection.planOf(this);
    refuseWindowed(plan);
    return this.derive({ ...plan, order: [...plan.order, orderClause(this.#fields, order, direction)] });
  }

  override select<C extends Name<S>>(columns: C | readonly C[]): Query<S, R, Pick<Row<S>, C>, M> {
    return super.select(columns) as Query<S, R, Pick<Row<S>, C>, M>;
  }

  // A windowed query is a `Query` at run time too, so that narrowing it from JavaScript gets a clear error.
  protected derive<Derived>(plan: Plan): Derived {
    return new Query(plan) as Derived;
  }

  get #fields(): Fields {
    return Selection.planOf(this).backend.fields;
  }

  #narrow(terms: readonly Term[]): Query<S, R, Out, M> {
    return this.derive(narrow(Selection.planOf(this), terms));
  }
}
