import { fail, show } from '../schema/errors.js';
import { frozenJson } from '../schema/json.js';
import type { Scalar } from '../schema/values.js';
import { isWindowed, type Plan, readResolved, windowOf } from './plan.js';
import { BOUNDS, type Term } from './term.js';

export const QUERY_JSON_VERSION = 1;

/** A stored value: a date is its epoch milliseconds. JSON has no infinities, so they get a form of their own. */
export type CellJson = Scalar | null | { infinity: 1 | -1 };

export type TermJson =
  | { op: 'all' }
  | { op: 'off'; columns: readonly string[] }
  | ({ op: 'range'; column: string } & { [B in (typeof BOUNDS)[number]]?: CellJson })
  | { op: 'in'; column: string; values: CellJson[] }
  | { op: 'text'; columns: readonly string[]; text: string }
  | { op: 'match'; columns: readonly string[]; means: TermJson }
  | { op: 'search'; index: string; value: unknown }
  | { op: 'related'; column: string; self: boolean; query: QueryJson }
  | { op: 'and' | 'or' | 'not'; of: TermJson[] };

/** A saved view. */
export interface QueryJson {
  version: typeof QUERY_JSON_VERSION;
  where: TermJson[];
  orderBy?: [column: string, direction: 'asc' | 'desc'][];
  offset?: number;
  limit?: number;
  select?: readonly string[];
}

function cellJson(cell: Scalar | null): CellJson {
  return cell === Infinity ? { infinity: 1 } : cell === -Infinity ? { infinity: -1 } : cell;
}

function termJson(term: Term, plan: Plan): TermJson {
  switch (term.op) {
    case 'all':
      return { op: 'all' };
    case 'off':
      return { op: 'off', columns: [...term.columns] };
    case 'range': {
      const bounds = BOUNDS.filter((bound) => bound in term).map((bound) => [bound, cellJson(term[bound]!)]);
      return { op: 'range', column: term.column, ...Object.fromEntries(bounds) };
    }
    case 'in':
      return { op: 'in', column: term.column, values: term.values.map(cellJson) };
    case 'text':
      return { op: 'text', columns: [...term.columns], text: term.text };
    case 'match':
      return { op: 'match', columns: [...term.columns], means: termJson(term.means, plan) };
    case 'search': {
      const value = frozenJson(term.value);
      if (value !== undefined) return { op: 'search', index: term.index.name, value };
      return fail(
        'NOT_SERIALIZABLE',
        `The input of index ${show(term.index.name)} is not JSON: ${show(term.value)}.`,
      );
    }
    case 'related':
      return {
        op: 'related',
        column: term.column,
        self: term.target.backend === plan.backend,
        query: toJson(term.target),
      };
    case 'and':
    case 'or':
    case 'not':
      return { op: term.op, of: term.of.map((operand) => termJson(operand, plan)) };
    default:
      return fail(
        'NOT_SERIALIZABLE',
        'This query holds a filter function, which JSON cannot carry. Use where.',
      );
  }
}

/** The JSON of a resolved plan. */
export function toJson(plan: Plan): QueryJson {
  const terms = plan.terms.filter((term) => term.op !== 'off' || !term.absent);
  const json: QueryJson = { version: QUERY_JSON_VERSION, where: terms.map((term) => termJson(term, plan)) };
  const { order, offset, limit } = windowOf(plan, readResolved);
  if (order.length > 0)
    json.orderBy = order.map(({ column, descending }) => [column, descending ? 'desc' : 'asc']);
  if (offset > 0 || (isWindowed(plan) && limit === Infinity))
    json.offset = Math.min(offset, Number.MAX_SAFE_INTEGER);
  if (limit < Infinity) json.limit = limit;
  if (plan.select) json.select = [...plan.select];
  return json;
}
