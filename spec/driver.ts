import { BehaviorSubject, type Observable } from 'rxjs';
import { difference, intersection, not, union } from 'rx-sluice';
import type { Argument, Predicate, Read, Selection, Tree, View, Write } from './descriptions.js';
import { FILTERS, INDEXES } from './descriptions.js';

const OPERATORS = { difference, intersection, union };

/** A filter's input is described by the name of its function. */
function emitted(input: string, value: any): unknown {
  return input === 'filter' && value ? FILTERS[value] : value;
}

/** Turns descriptions into calls on real tables, local or remote. */
export class Driver {
  readonly tables: any[];
  readonly inputs: Record<string, BehaviorSubject<unknown>>;

  constructor(tables: any[], inputs: Record<string, unknown>) {
    this.tables = tables;
    this.inputs = Object.fromEntries(
      Object.entries(inputs).map(([name, value]) => [name, new BehaviorSubject(emitted(name, value))]),
    );
  }

  emit(input: string, value: unknown): void {
    this.inputs[input].next(emitted(input, value));
  }

  query({ table, tree, order, offset, limit, select }: Selection): any {
    let query = this.grow(this.tables[table], tree);
    if (order) query = query.orderBy(this.argument(order));
    if (limit) query = query.limit(this.argument(limit));
    if (offset) query = query.offset(this.argument(offset));
    return select ? query.select(select) : query;
  }

  once(view: View, query = this.query(view)): any {
    const { kind } = view.read;
    if (kind === 'changes') return [...query];
    return query[kind === 'rows' ? 'toArray' : kind](...this.argumentsOf(view.read));
  }

  live(view: View): Observable<any> {
    return this.query(view)[`${view.read.kind}$`](...this.argumentsOf(view.read));
  }

  write(write: Write): any {
    const table = this.tables[write.table];
    if ('target' in write)
      return this.query(write.target)[write.op]('patch' in write ? write.patch : undefined);
    if ('column' in write)
      return table[write.op](write.column, write.value, 'patch' in write ? write.patch : undefined);
    return table[write.op]('row' in write ? write.row : 'rows' in write ? write.rows : undefined);
  }

  private argument(argument: Argument | undefined): unknown {
    return argument && ('input' in argument ? this.inputs[argument.input] : argument.value);
  }

  private argumentsOf(read: Read): unknown[] {
    switch (read.kind) {
      case 'indexOf':
        return [this.argument(read.key)];
      case 'facet': {
        const { limit, zeros, keep, aggregates } = read;
        return [read.column, { limit, zeros, keep: this.argument(keep), aggregates }];
      }
      case 'histogram':
        return [read.column, this.argument(read.bins), read.aggregates];
      case 'groupBy':
        return [read.columns, read.aggregates];
      default:
        return 'column' in read ? [read.column] : [];
    }
  }

  private grow(table: any, tree: Tree): any {
    if (tree.op === 'table') return table;
    if ('of' in tree) return OPERATORS[tree.op](...tree.of.map((operand) => this.grow(table, operand)));
    const base = this.grow(table, tree.base);
    if (tree.op === 'not') return not(base);
    if (tree.op === 'without')
      return base.without(...tree.columns, ...tree.inputs.map((name) => this.inputs[name]));
    return tree.by.reduce((query, predicate) => this.narrow(query, predicate), base);
  }

  private narrow(query: any, predicate: Predicate): any {
    const { kind, columns } = predicate;
    if (kind === 'related') return query.related(columns[0], this.query(predicate.target));
    const given = this.argument(predicate.given);
    if (kind === 'match') return query.match(INDEXES[predicate.index], given);
    if (kind === 'filter') return query.filter(typeof given === 'string' ? FILTERS[given] : given);
    if (kind === 'where' || kind === 'condition')
      return query.where(kind === 'where' ? given : { [columns[0]]: given });
    return query[kind](kind === 'text' ? columns : columns[0], given);
  }
}
