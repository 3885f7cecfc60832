import { type Param, paramOf } from '../reactive/param.js';
import { fail, show } from '../schema/errors.js';
import { type Fields, GROUPABLE, NUMERIC, SORTABLE } from '../schema/fields.js';
import type { Family } from '../schema/types.js';
import { checkOptions, isNullish, isPlainObject, type Scalar } from '../schema/values.js';
import { binRule, type BinRule } from './bins.js';
import { cellsOf } from './conditions.js';
import { checkCount } from './shaping.js';

export type MeasureOp = 'sum' | 'avg' | 'min' | 'max' | 'distinct';

/** One figure per group, under `name`. */
export type Aggregate =
  | { readonly name: string; readonly op: 'count' }
  | { readonly name: string; readonly op: MeasureOp; readonly column: string };

export interface FacetRead {
  readonly kind: 'facet';
  readonly column: string;
  readonly limit: number;
  readonly zeros: boolean;
  readonly keep: Param<readonly (Scalar | null)[]>;
  readonly aggregates: readonly Aggregate[];
}

export interface HistogramRead {
  readonly kind: 'histogram';
  readonly column: string;
  readonly bins: Param<BinRule>;
  readonly aggregates: readonly Aggregate[];
}

export interface GroupByRead {
  readonly kind: 'groupBy';
  readonly columns: readonly string[];
  readonly aggregates: readonly Aggregate[];
}

export type SummaryRead =
  | { readonly kind: 'count' | 'exists' }
  | { readonly kind: 'aggregate'; readonly aggregate: Aggregate }
  | { readonly kind: 'indexOf'; readonly key: Param<Scalar | null> }
  | FacetRead
  | HistogramRead
  | GroupByRead;

/** What is asked of a query's rows. `changes` is only ever watched, and `iterate` only read once. */
export type Read =
  | SummaryRead
  | { readonly kind: 'rows' }
  | { readonly kind: 'first' }
  | { readonly kind: 'iterate' }
  | { readonly kind: 'changes' };

/** The params that a read has besides those of its query. */
export function readParams(read: Read): Param<unknown>[] {
  if (read.kind === 'facet') return [read.keep];
  if (read.kind === 'histogram') return [read.bins];
  return read.kind === 'indexOf' ? [read.key] : [];
}

const MEASURED: Record<MeasureOp, readonly Family[]> = {
  sum: ['number'],
  avg: ['number'],
  min: NUMERIC,
  max: NUMERIC,
  distinct: SORTABLE,
};

function measure(fields: Fields, name: string, op: MeasureOp, column: unknown): Aggregate {
  return { name, op, column: fields.get(column).require(MEASURED[op], op).name };
}

function aggregatesOf(fields: Fields, given: unknown = {}, taken: readonly string[]): Aggregate[] {
  if (!isPlainObject(given))
    fail('INVALID_VALUE', `Aggregates are an object such as { n: 'count' }, not ${show(given)}.`);
  return Object.entries(given).map(([name, spec]) => {
    if (name === 'count' && spec === 'count') return { name, op: 'count' };
    if (taken.includes(name))
      fail('INVALID_VALUE', `The result already has a field ${show(name)}. Rename the aggregate.`);
    if (spec === 'count') return { name, op: 'count' };
    const entries = Object.entries(checkOptions(spec, Object.keys(MEASURED), `The aggregate ${show(name)}`));
    if (entries.length !== 1)
      fail('INVALID_VALUE', `The aggregate ${show(name)} takes one operation, not ${show(spec)}.`);
    return measure(fields, name, entries[0][0] as MeasureOp, entries[0][1]);
  });
}

export function aggregateRead(fields: Fields, op: MeasureOp, column: unknown): Read {
  return { kind: 'aggregate', aggregate: measure(fields, op, op, column) };
}

export function facetRead(fields: Fields, column: unknown, options: unknown = {}): Read {
  const field = fields.get(column).require(GROUPABLE, 'facet');
  const given = checkOptions(options, ['limit', 'zeros', 'keep', 'aggregates'], 'facet()');
  return {
    kind: 'facet',
    column: field.name,
    limit: checkCount(given.limit ?? Infinity, 'The limit of a facet'),
    zeros: Boolean(given.zeros),
    keep: paramOf(`keep in facet(${field.label})`, given.keep ?? [], (values) =>
      isNullish(values) ? [] : cellsOf(field, values),
    ),
    aggregates: aggregatesOf(fields, given.aggregates, ['value', 'count']),
  };
}

export function histogramRead(fields: Fields, column: unknown, bins: unknown, aggregates: unknown): Read {
  const field = fields.get(column).require(NUMERIC, 'histogram');
  return {
    kind: 'histogram',
    column: field.name,
    bins: paramOf(`the bins of histogram(${field.label})`, bins, (value) => binRule(field, value)),
    aggregates: aggregatesOf(fields, aggregates, ['x0', 'x1', 'count']),
  };
}

export function groupByRead(fields: Fields, by: unknown, aggregates: unknown): Read {
  const columns = fields.list(by).map((field) => field.require(GROUPABLE, 'groupBy').name);
  return { kind: 'groupBy', columns, aggregates: aggregatesOf(fields, aggregates, columns) };
}

/** The cell of a key: that of the key column, or a serial number. */
export function keyCell(fields: Fields, key: unknown): Scalar {
  if (fields.key) return fields.key.operand(key);
  if (typeof key === 'number') return key;
  return fail('INVALID_VALUE', `This table has no key column, so its keys are numbers, not ${show(key)}.`);
}

export function indexOfRead(fields: Fields, key: unknown): Read {
  return {
    kind: 'indexOf',
    key: paramOf('indexOf()', key, (value) => (isNullish(value) ? null : keyCell(fields, value))),
  };
}
