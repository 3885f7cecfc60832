export { auditDiffs } from './diffs/audit-diffs.js';
export type { Answer, Mode } from './query/backend.js';
export type { Bins, Interval } from './query/bins.js';
export { defineIndex, type IndexDefinition, type SearchIndex } from './query/define-index.js';
export type { FromJsonOptions } from './query/from-json.js';
export type { Query } from './query/query.js';
export type { Bin, Bucket, Diff, Explanation, RowSet } from './query/results.js';
export type { Selection } from './query/selection.js';
export { difference, intersection, not, union } from './query/set-operators.js';
export type { Table } from './query/table.js';
export type { QueryJson, TermJson } from './query/to-json.js';
export type {
  Aggregates,
  Condition,
  Direction,
  EmittedWhere,
  FacetOptions,
  Order,
  Patch,
  Range,
  Where,
} from './query/types.js';
export { batch, transaction } from './reactive/batch.js';
export { combine } from './reactive/combine.js';
export type { Input } from './reactive/param.js';
export type { Stream } from './reactive/source.js';
export { split } from './reactive/split.js';
export { column } from './schema/column.js';
export { type ColumnDefinition, defineColumn } from './schema/define-column.js';
export { type ErrorCode, SluiceError } from './schema/errors.js';
export { highlight, type Highlight } from './schema/highlight.js';
export type { Inferred } from './schema/infer-types.js';
export { inferSchema } from './schema/infer.js';
export { LIMITS } from './schema/limits.js';
export type { Column, ColumnOptions, Key, NewRow, Row, Schema, TextOptions } from './schema/types.js';
export { fromRows, indexRows, table } from './table/create.js';
