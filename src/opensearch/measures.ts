import type { Aggregate } from '../query/reads.js';
import type { Figures } from '../remote/figures.js';
import { fail, show } from '../schema/errors.js';
import type { Fields } from '../schema/fields.js';
import { fromUnits } from '../summaries/exact-sum.js';
import { FRACTIONS, pathOf } from './documents.js';

/** A bucket of an aggregation, with its sub-aggregations. */
export interface Bucket {
  readonly doc_count: number;
  readonly [name: string]: any;
}

export const EMPTY_BUCKET: Bucket = { doc_count: 0 };

/** The default of `search.max_buckets`. */
const MOST_BUCKETS = 65_535;

/** The built-in sum rounds as it goes. This one adds whole numbers of the smallest double, and gives their digits. */
const EXACT_SUM = {
  init_script: 'state.units = BigInteger.ZERO',
  map_script: `for (double value : doc[params.path]) {
    long bits = Double.doubleToLongBits(Math.abs(value));
    int shift = (int) Math.max((bits >> 52) - 1, 0);
    long digits = bits - ((long) shift << 52);
    state.units = state.units.add(BigInteger.valueOf(value < 0 ? -digits : digits).shiftLeft(shift));
  }`,
  combine_script: 'state.units.toString()',
  reduce_script: `BigInteger units = BigInteger.ZERO;
    for (String part : states) { if (part != null) units = units.add(new BigInteger(part)); }
    return units.toString();`,
};

/** A read's aggregates as sub-aggregations, and the way to read them out exactly. */
export class Measures {
  readonly aggs: Record<string, object> = {};
  /** Whether a sum that was read may have been rounded, and must be asked for again `byScript`. */
  isInexact = false;
  private readonly aggregates: readonly Aggregate[];
  private readonly byScript: boolean;

  constructor(fields: Fields, aggregates: readonly Aggregate[], byScript: boolean) {
    this.aggregates = aggregates;
    this.byScript = byScript;
    aggregates.forEach((aggregate, i) => {
      if (aggregate.op === 'count') return;
      const field = pathOf(fields.get(aggregate.column));
      // `cardinality` is an estimate, so distinct values are listed.
      this.aggs[`m${i}`] =
        aggregate.op === 'distinct' ? { terms: { field, size: MOST_BUCKETS } } : { stats: { field } };
      if (aggregate.op !== 'sum' && aggregate.op !== 'avg') return;
      this.aggs[`s${i}`] = byScript
        ? { scripted_metric: { ...EXACT_SUM, params: { path: field } } }
        : { filter: { term: { [FRACTIONS]: field } } };
    });
  }

  figuresOf(bucket: Bucket): Figures {
    return this.aggregates.map((aggregate, i) => {
      if (aggregate.op === 'count') return bucket.doc_count;
      const { op, column } = aggregate;
      const measure = bucket[`m${i}`];
      if (op === 'distinct') {
        if (measure?.sum_other_doc_count > 0)
          fail(
            'LIMIT_EXCEEDED',
            `OpenSearch counts at most ${MOST_BUCKETS} distinct values of ${show(column)} exactly.`,
          );
        return measure?.buckets.length ?? 0;
      }
      if (!measure?.count) return op === 'sum' ? 0 : null;
      if (op === 'min' || op === 'max') return measure[op];
      return this.quotient(measure, bucket[`s${i}`], op === 'avg' ? measure.count : 1);
    });
  }

  /** A sum, divided. */
  private quotient(
    { sum, count, min, max }: Record<string, number>,
    witness: Bucket,
    divisor: number,
  ): number {
    if (this.byScript) {
      const units = BigInt(witness.value);
      const total = fromUnits(units);
      return Number.isFinite(total) ? total / divisor : fromUnits(units / BigInt(divisor));
    }
    // Whole numbers add up exactly for as long as no partial sum can be too large for a double.
    if (witness.doc_count > 0 || count * Math.max(-min, max) > Number.MAX_SAFE_INTEGER) this.isInexact = true;
    return sum / divisor;
  }
}
