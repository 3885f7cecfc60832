import type { Schema } from '../schema/types.js';
import { complement, intersect, subtract, unite } from './algebra.js';
import type { Mode } from './backend.js';
import type { Plan } from './plan.js';
import { Query } from './query.js';

/** Combines queries of one table. The result keeps the order and selected columns of the first. */
export interface SetOperator {
  <S extends Schema, R, Out, M extends Mode>(
    first: Query<S, R, Out, M>,
    ...others: Query<NoInfer<S>, NoInfer<R>, any, NoInfer<M>>[]
  ): Query<S, R, Out, M>;
  <S extends Schema, R, Out, M extends Mode>(...queries: Query<S, R, Out, M>[]): Query<S, R, Out, M>;
}

function operator(combinePlans: (plans: Plan[]) => Plan): SetOperator {
  return ((...queries: unknown[]) =>
    new Query(combinePlans(queries.map((query) => Query.planOf(query))))) as SetOperator;
}

/** The rows that are in every query. */
export const intersection: SetOperator = operator(intersect);

/** The rows that are in any query. */
export const union: SetOperator = operator(unite);

/** The rows of the first query that are in none of the others. */
export const difference: SetOperator = operator(subtract);

/** The table's other rows, those with missing values included. */
export function not<S extends Schema, R, Out, M extends Mode>(
  query: Query<S, R, Out, M>,
): Query<S, R, Out, M> {
  return new Query(complement(Query.planOf(query)));
}
