import type { Aggregate } from '../query/reads.js';
import type { Figures } from '../remote/figures.js';
import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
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

/**
 * The built-in sum rounds as it goes. This one adds whole numbers of the smallest double, and gives their digits.
 * A shard keeps a long for each 32 bits of them, which its fewer than 2^31 rows cannot overflow.
 */
const EXACT_SUM = {
  init_script: 'state.parts = new long[66]',
  map_script: `ScriptDocValues.Doubles values = doc[params.path];
    if (values.size() == 0) return;
    double value = values.getValue();
    long[] parts = state.parts;
    long bits = Double.doubleToLongBits(Math.abs(value));
    int shift = (int) Math.max((bits >> 52) - 1, 0);
    long digits = bits - ((long) shift << 52);
    long high = digits >> (32 - (shift & 31));
    long sign = value < 0 ? -1 : 1;
    parts[shift >> 5] += sign * ((digits << (shift & 31)) & 0xffffffffL);
    parts[(shift >> 5) + 1] += sign * (high & 0xffffffffL);
    parts[(shift >> 5) + 2] += sign * (high >> 32);`,
  combine_script: `BigInteger units = BigInteger.ZERO;
    long[] parts = state.parts;
    for (int i = 0; i < parts.length; i++) {
      if (parts[i] != 0) units = units.add(BigInteger.valueOf(parts[i]).shiftLeft(32 * i));
    }
    return units.toString();`,
  reduce_script: `BigInteger units = BigInteger.ZERO;
    for (String part : states) { if (part != null) units = units.add(new BigInteger(part)); }
    return units.toString();`,
};

/** The columns in which a fraction has been seen. Their sums go straight to the script. */
const fractional = new WeakSet<Field>();

/** A read's aggregates as sub-aggregations, and the way to read them out exactly. */
export class Measures {
  readonly aggs: Record<string, object> = {};
  /** Whether a sum that was read may have been rounded, and must be asked for again `byScript`. */
  isInexact = false;
  private readonly aggregates: readonly Aggregate[];
  private readonly fields: Fields;

  constructor(fields: Fields, aggregates: readonly Aggregate[], byScript: boolean) {
    this.aggregates = aggregates;
    this.fields = fields;
    aggregates.forEach((aggregate, i) => {
      if (aggregate.op === 'count') return;
      const field = pathOf(fields.get(aggregate.column));
      // `cardinality` is an estimate, so distinct values are listed.
      this.aggs[`m${i}`] =
        aggregate.op === 'distinct' ? { terms: { field, size: MOST_BUCKETS } } : { stats: { field } };
      if (aggregate.op !== 'sum' && aggregate.op !== 'avg') return;
      this.aggs[`s${i}`] =
        byScript || fractional.has(fields.get(aggregate.column))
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
      const witness = bucket[`s${i}`];
      if (witness.doc_count > 0) fractional.add(this.fields.get(column));
      return this.quotient(measure, witness, op === 'avg' ? measure.count : 1);
    });
  }

  /** A sum, divided. The `witness` is the script's answer, or else counts the fractions. */
  private quotient(
    { sum, count, min, max }: Record<string, number>,
    witness: Bucket,
    divisor: number,
  ): number {
    if ('value' in witness) {
      const units = BigInt(witness.value);
      const total = fromUnits(units);
      return Number.isFinite(total) ? total / divisor : fromUnits(units / BigInt(divisor));
    }
    // Whole numbers add up exactly for as long as no partial sum can be too large for a double.
    if (witness.doc_count > 0 || count * Math.max(-min, max) > Number.MAX_SAFE_INTEGER) this.isInexact = true;
    return sum / divisor;
  }
}
