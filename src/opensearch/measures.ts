import type { Aggregate } from '../query/reads.js';
import type { Figures } from '../remote/figures.js';
import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import { FRACTIONS, pathOf } from './documents.js';
import { scriptedFigure, scriptedSum } from './scripted-sum.js';

/** A bucket of an aggregation, with its sub-aggregations. */
export interface Bucket {
  readonly doc_count: number;
  readonly [name: string]: any;
}

export const EMPTY_BUCKET: Bucket = { doc_count: 0 };

/** The default of `search.max_buckets`. */
const MOST_BUCKETS = 65_535;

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
      const column = fields.get(aggregate.column);
      const field = pathOf(column);
      const adds = aggregate.op === 'sum' || aggregate.op === 'avg';
      // `cardinality` is an estimate, so distinct values are listed.
      if (aggregate.op === 'distinct') this.aggs[`m${i}`] = { terms: { field, size: MOST_BUCKETS } };
      else if (adds && (byScript || fractional.has(column))) this.aggs[`m${i}`] = scriptedSum(field);
      else {
        this.aggs[`m${i}`] = { stats: { field } };
        if (adds) this.aggs[`fractions${i}`] = { filter: { term: { [FRACTIONS]: field } } };
      }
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
      if (op === 'min' || op === 'max') return measure?.[op] ?? null;
      if (measure?.value) return scriptedFigure(op, measure.value);
      if (!measure?.count) return op === 'sum' ? 0 : null;
      const { sum, count, min, max } = measure as Record<string, number>;
      const hasFractions = bucket[`fractions${i}`].doc_count > 0;
      if (hasFractions) fractional.add(this.fields.get(column));
      // Whole numbers add up exactly for as long as no partial sum can be too large for a double.
      if (hasFractions || count * Math.max(-min, max) > Number.MAX_SAFE_INTEGER) this.isInexact = true;
      return op === 'avg' ? sum / count : sum;
    });
  }
}
