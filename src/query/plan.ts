import type { Param, ParamReader } from '../reactive/param.js';
import type { Backend } from './backend.js';
import { ALL, allOf, group, type Term } from './term.js';

export interface SortKey {
  readonly column: string;
  readonly descending: boolean | undefined;
}

/** One `orderBy` call. `descending` serves the keys that give no direction of their own. */
export interface OrderClause {
  readonly keys: Param<readonly SortKey[]>;
  readonly descending: Param<boolean>;
}

/** The whole description of a query. */
export interface Plan {
  readonly backend: Backend;
  /** All of these must hold. A bare table has none. */
  readonly terms: readonly Term[];
  readonly order: readonly OrderClause[];
  readonly offset: Param<number> | undefined;
  readonly limit: Param<number> | undefined;
  readonly select: readonly string[] | undefined;
}

/** Which rows of an ordered result a query shows. */
export interface Window {
  readonly order: readonly SortKey[];
  readonly offset: number;
  /** `Infinity` when there is none. */
  readonly limit: number;
}

export function planOf(backend: Backend): Plan {
  return { backend, terms: [], order: [], offset: undefined, limit: undefined, select: undefined };
}

export function isWindowed(plan: Plan): boolean {
  return plan.offset !== undefined || plan.limit !== undefined;
}

/** The plan of just the first row. A limit that is an input may be 0, so it stays. */
export function firstRowOf(plan: Plan): Plan {
  const { limit = { value: 1 } } = plan;
  return { ...plan, limit: limit.stream ? limit : { value: Math.min(1, limit.value) } };
}

/** The params that `windowOf` reads. */
export function windowParams({ order, offset, limit }: Plan): Param<unknown>[] {
  const params = [...order.flatMap(({ keys, descending }) => [keys, descending]), offset, limit];
  return params.filter((param) => param !== undefined);
}

export function windowOf(plan: Plan, read: ParamReader): Window {
  const order: SortKey[] = [];
  for (const clause of plan.order) {
    const fallback = read(clause.descending);
    for (const { column, descending = fallback } of read(clause.keys)) order.push({ column, descending });
  }
  return {
    order,
    offset: plan.offset ? read(plan.offset) : 0,
    limit: plan.limit ? read(plan.limit) : Infinity,
  };
}

/** The same plan with each input replaced by its value. Predicates that are off stay, as `off` terms. */
export function resolve(plan: Plan, read: ParamReader): Plan {
  const constant = <T>(param: Param<T>): Param<T> => (param.stream ? { value: read(param) } : param);
  const resolveTerm = (term: Term): Term => {
    if (term.op === 'input') return read(term.param);
    if (term.op === 'related') return { ...term, target: resolve(term.target, read) };
    return 'of' in term ? { ...term, of: term.of.map(resolveTerm) } : term;
  };
  return {
    backend: plan.backend,
    terms: plan.terms.map(resolveTerm),
    order: plan.order.map(({ keys, descending }) => ({
      keys: constant(keys),
      descending: constant(descending),
    })),
    offset: plan.offset && constant(plan.offset),
    limit: plan.limit && constant(plan.limit),
    select: plan.select,
  };
}

/** Reads the params of a resolved plan. */
export const readResolved: ParamReader = <T>(param: Param<T>) => (param as { value: T }).value;

/** What a resolved term selects once the operands that are off have dropped out; `undefined` if it is off. */
export function dropOff(term: Term): Term | undefined {
  if (term.op === 'off') return undefined;
  if (term.op === 'match') return dropOff(term.means);
  if (term.op === 'related')
    return dropOff(allOf(term.target.terms)) || isWindowed(term.target) ? term : undefined;
  if (!('of' in term) || term.of.length === 0) return term;
  const on = term.of.map(dropOff).filter((operand) => operand !== undefined);
  return on.length === 0 ? undefined : group(term.op, on);
}

/** What a resolved plan selects, before its window. */
export function predicateOf(plan: Plan): Term {
  return dropOff(allOf(plan.terms)) ?? ALL;
}
