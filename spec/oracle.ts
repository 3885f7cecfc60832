import type { Argument, Predicate, Row, Selection, Tree, View, Write } from './descriptions.js';
import { COLUMNS } from './descriptions.js';
import { allOf, compareValues, OFF, type Test, testOf } from './oracle/predicates.js';
import { summarise } from './oracle/summaries.js';
import { type Leaf, leavesOf, type Term, termsOf } from './oracle/terms.js';
import { type Entry, Refusal, written } from './oracle/writes.js';

export { type Entry, Refusal };

/** What Sluice should answer, worked out from scratch over plain arrays. It shares no code with the engine. */
export class Oracle {
  /** Each in insertion order. A write replaces the array, so a copy of this list is a savepoint. */
  tables: Entry[][];
  readonly inputs: Record<string, unknown>;
  private readonly isKeyed: boolean;

  constructor(tables: Row[][], inputs: Record<string, unknown>, isKeyed = true) {
    this.tables = tables.map((rows) => written([], { table: 0, op: 'insertMany', rows }, isKeyed).entries);
    this.inputs = { ...inputs };
    this.isKeyed = isKeyed;
  }

  valueOf = (argument: Argument | undefined): any =>
    argument && ('input' in argument ? this.inputs[argument.input] : argument.value);

  /** The rows of a selection, in order and with all their columns. */
  entries({ table, tree, order, offset, limit }: Selection): Entry[] {
    const test = this.test(tree) ?? (() => true);
    const keys: [string, string][] = this.valueOf(order) ?? [];
    const matches = this.tables[table].filter(({ row }) => test(row));
    if (keys.length > 0) matches.sort((a, b) => compareRows(a.row, b.row, keys));
    const first = this.valueOf(offset) ?? 0;
    return matches.slice(first, first + (this.valueOf(limit) ?? Infinity));
  }

  /** The rows of a selection as it shows them. */
  shown(selection: Selection): Entry[] {
    const { select } = selection;
    const entries = this.entries(selection);
    if (!select) return entries;
    return entries.map(({ key, row }) => ({
      key,
      row: Object.fromEntries(select.map((name) => [name, row[name]])),
    }));
  }

  /** `{ count }` leaves a histogram's edges to the engine, so they are taken from `actual` and checked. */
  answer(view: View, actual?: unknown): unknown {
    const { read } = view;
    if (read.kind === 'first') return this.shown(view)[0]?.row;
    if (read.kind === 'rows' || read.kind === 'changes') return this.shown(view).map(({ row }) => row);
    if (read.kind === 'indexOf') {
      const wanted = this.valueOf(read.key);
      return this.entries(view).findIndex(({ key }) => key === wanted);
    }
    const [rows, all] = [this.entries(view), this.tables[view.table]].map((list) =>
      list.map(({ row }) => row),
    );
    return summarise(read, rows, all, this.valueOf, actual);
  }

  /** Returns what the write should, or throws a `Refusal` and changes nothing. */
  write(write: Write): number | undefined {
    if ('target' in write) {
      const leaves = termsOf(write.target.tree).flatMap(leavesOf);
      if (!leaves.some(this.testTerm) || leaves.some(this.isOffForWrite))
        throw new Refusal(['PREDICATE_OFF']);
    }
    const targets = 'target' in write ? this.entries(write.target) : undefined;
    const { entries, affected } = written(this.tables[write.table], write, this.isKeyed, targets);
    this.tables[write.table] = entries;
    return affected;
  }

  private test(tree: Tree): Test {
    const terms = termsOf(tree);
    return terms.length === 0 ? () => true : allOf(terms.map(this.testTerm));
  }

  private testTerm = (term: Term): Test => {
    if (term.op === 'all') return () => true;
    if (term.op === 'leaf') return this.testPredicate(term.predicate, term.columns);
    const on = term.of.map(this.testTerm).filter((test) => test !== OFF);
    if (on.length === 0) return OFF;
    if (term.op === 'and') return allOf(on);
    return term.op === 'or' ? (row) => on.some((test) => test(row)) : (row) => !on[0](row);
  };

  private testPredicate(predicate: Predicate, columns: string[]): Test {
    if (predicate.kind !== 'related') return testOf(predicate, columns, this.valueOf(predicate.given));
    const { target } = predicate;
    if (this.test(target.tree) === OFF && !target.limit && !target.offset) return OFF;
    const keys = new Set(this.entries(target).map(({ key }) => key));
    return (row) => [row[columns[0]]].flat().some((key) => keys.has(key));
  }

  private isOffForWrite = ({ predicate, columns }: Leaf): boolean => {
    if (predicate.kind === 'related')
      return termsOf(predicate.target.tree).flatMap(leavesOf).some(this.isOffForWrite);
    if (predicate.kind === 'where') {
      // A column that an emitted object leaves out has no predicate, rather than one that is off.
      const conditions = this.valueOf(predicate.given) ?? {};
      if (!(columns[0] in conditions) && COLUMNS.some((name) => name in conditions)) return false;
    }
    return this.testPredicate(predicate, columns) === OFF;
  };
}

function compareRows(a: Row, b: Row, keys: [string, string][]): number {
  for (const [name, direction] of keys) {
    const isReversed = direction === 'desc' && a[name] !== null && b[name] !== null;
    const order = compareValues(a[name], b[name]);
    if (order !== 0) return isReversed ? -order : order;
  }
  return 0;
}
