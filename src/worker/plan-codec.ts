import type { Backend, Write } from '../query/backend.js';
import type { Plan } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import { textTerm } from '../query/search.js';
import type { InputTerm, Term } from '../query/term.js';
import type { LiveParam, Param } from '../reactive/param.js';
import type { Stream } from '../reactive/source.js';
import { mapReadParam } from '../remote/inputs.js';
import type { RowMapper } from './schema-mirror.js';
import { byColumn, byRow, type WrittenRows } from './written-rows.js';

/**
 * A plan is plain data, but for its back end and its inputs. It crosses threads with no back end, and with a number
 * for each input's observable. The same walk takes those out on one side and puts the worker's own in on the other.
 */
export class PlanCodec {
  /** Absent on the way out. */
  private readonly backend: Backend | undefined;
  private readonly swap: (param: LiveParam<unknown>) => unknown;

  private constructor(backend: Backend | undefined, swap: (param: LiveParam<unknown>) => unknown) {
    this.backend = backend;
    this.swap = swap;
  }

  static sending(idOf: (param: Param<unknown>) => number = () => -1): PlanCodec {
    return new PlanCodec(undefined, idOf);
  }

  static receiving(backend: Backend, streamOf: (id: number) => Stream<unknown>): PlanCodec {
    return new PlanCodec(backend, ({ stream }) => streamOf(stream as unknown as number));
  }

  plan({ terms, order, offset, limit, select }: Plan): Plan {
    return {
      backend: this.backend!,
      terms: terms.map((term) => this.term(term)),
      order: order.map(({ keys, descending }) => ({
        keys: this.param(keys),
        descending: this.param(descending),
      })),
      offset: offset && this.param(offset),
      limit: limit && this.param(limit),
      select,
    };
  }

  read<R extends Read>(read: R): R {
    return mapReadParam(read, (param) => this.param(param));
  }

  write(write: Write, mapRow: RowMapper): Write {
    return {
      ...write,
      ...('plan' in write && { plan: this.plan(write.plan) }),
      ...('row' in write && { row: mapRow(write.row) }),
      ...('rows' in write && { rows: this.rows(write.rows, mapRow) }),
      ...('patch' in write && { patch: mapRow(write.patch) }),
    } as Write;
  }

  private rows(rows: Iterable<unknown>, mapRow: RowMapper): WrittenRows {
    return this.backend ? byRow(rows as WrittenRows).map(mapRow) : byColumn(Array.from(rows, mapRow));
  }

  private term(term: Term): Term {
    if ('of' in term) return { ...term, of: term.of.map((operand) => this.term(operand)) };
    if (term.op === 'related') return { ...term, target: this.plan(term.target) };
    if (term.op === 'match') return { ...term, means: this.term(term.means) };
    if (term.op === 'input') return this.input(term);
    // Only the worker's columns know how they split text.
    return term.op === 'text' && this.backend
      ? textTerm(this.backend.fields.list(term.columns), term.text)
      : term;
  }

  private input(term: InputTerm): Term {
    const param = this.param(term.param, (emitted) => this.term(emitted as Term)) as LiveParam<Term>;
    // The stream already stands for one way of reading the input, so it can serve as the mark of that way.
    return { ...term, param, reader: term.reader && (this.backend ? param.stream : {}) };
  }

  private param<T>(param: Param<T>, parse = (emitted: unknown) => emitted as T): Param<T> {
    if (!param.stream) return param;
    return { stream: this.swap(param), label: param.label, parse: this.backend && parse } as Param<T>;
  }
}
