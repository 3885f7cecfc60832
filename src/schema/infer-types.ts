import type { Column, Family, Schema } from './types.js';
import type { Scalar } from './values.js';

type Options<V> = [V & (null | undefined)] extends [never] ? {} : { nullable: true };

/** Where the values decide between two families, the column is typed as both. */
type ColumnFor<V, O> = [V] extends [never]
  ? Column<Scalar, Scalar, 'category', O>
  : [V] extends [number]
    ? Column<V, number, 'number', O>
    : [V] extends [string]
      ? Column<V, string, 'text', O>
      : [V] extends [boolean]
        ? Column<V, boolean, 'boolean', O>
        : [V] extends [Date]
          ? Column<Date, Date | number | string, 'ordinal', O>
          : [V] extends [number | bigint]
            ? Column<number | string, number | string | bigint, 'number' | 'string', O>
            : [V] extends [Scalar]
              ? Column<V, V, 'category' | 'number' | 'text', O>
              : [V] extends [readonly (infer Tag extends Scalar)[]]
                ? Column<readonly Tag[], readonly Tag[], 'tags', O>
                : Column<V, V, 'json', O>;

type AnyKey<R> = R extends unknown ? keyof R : never;
type ValueAt<R, K> = R extends unknown ? (K extends keyof R ? R[K] : undefined) : never;

/** The schema that `inferSchema` gives for rows of type `R`; any schema if that names no properties. */
export type Inferred<R> = string extends keyof R
  ? Schema
  : [AnyKey<R>] extends [never]
    ? Schema
    : {
        readonly [K in AnyKey<R> & string]: unknown extends ValueAt<R, K>
          ? Column<ValueAt<R, K>, unknown, Family, { nullable: true }>
          : ColumnFor<NonNullable<ValueAt<R, K>>, Options<ValueAt<R, K>>>;
      };
