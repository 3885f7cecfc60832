import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { batch, fromRows, indexRows, SluiceError, transaction } from 'rx-sluice';
import { fromArrow, toArrow } from 'rx-sluice/arrow';
import { INDEXES, type Row, schemaOf, type View, type Write } from '../descriptions.js';
import { Driver } from '../driver.js';
import { Oracle, Refusal } from '../oracle.js';
import { leavesOf, termsOf } from '../oracle/terms.js';
import { assertSame } from '../same.js';
import type { Step } from './steps.js';
import { type Pace, Watcher } from './watcher.js';

export type Flavour = 'keyed' | 'keyless' | 'objects';

const PACES: Pace[] = ['prompt', 'late', 'audited'];
const ROLLBACK = new Error('Take it all back');

function outcomeOf(work: () => unknown): { result?: unknown; error?: any } {
  try {
    return { result: work() };
  } catch (error) {
    return { error };
  }
}

/** Real tables and the oracle, taken through the same steps and compared after each. */
export class Model {
  readonly driver: Driver;
  readonly oracle: Oracle;
  /** A subscription past this many ends the oldest. */
  mostWatchers = 10;
  private readonly flavour: Flavour;
  private readonly views: View[];
  private readonly watchers: Watcher[] = [];
  private readonly lastSerials: number[];
  private steps = 0;
  private depth = 0;

  constructor(flavour: Flavour, tables: Row[][], inputs: Record<string, unknown>, views: View[]) {
    const create: any = flavour === 'objects' ? indexRows : fromRows;
    this.flavour = flavour;
    this.views = views;
    this.lastSerials = tables.map(() => -1);
    this.oracle = new Oracle(tables, inputs, flavour !== 'keyless');
    this.driver = new Driver(
      tables.map((rows) => create(schemaOf(flavour !== 'keyless'), rows)),
      inputs,
    );
    this.learnSerials();
  }

  subscribeAll(): void {
    this.views.forEach((_, view) => this.perform({ do: 'subscribe', view, pace: PACES[view % 3] }));
    this.check();
  }

  step(step: Step): void {
    this.explaining(step, () => {
      this.perform(step);
      this.check();
    });
  }

  /** Reads every view once, apart from any subscription. */
  readAll(): void {
    for (const view of this.views) this.explaining(view, () => this.read(view));
  }

  close(): void {
    for (const watcher of this.watchers.splice(0)) this.explaining(watcher.view, () => watcher.close());
    const observed = Object.entries(this.driver.inputs).filter(([, input]) => input.observed);
    assert.deepEqual(observed, [], 'The last unsubscribe releases every input');
  }

  private check(): void {
    this.steps++;
    this.learnSerials();
    for (const watcher of this.watchers) this.explaining(watcher.view, () => watcher.check(this.steps));
  }

  private perform(step: Step): void {
    if ('steps' in step) return this.nest(step.do, step.steps);
    if (step.do === 'write') return this.write(step.write);
    if (step.do === 'emit') {
      this.oracle.inputs[step.input] = step.value;
      return this.driver.emit(step.input, step.value);
    }
    const view = this.views[step.view % this.views.length];
    if (step.do === 'read') this.read(view);
    else if (step.do === 'save') this.readSaved(view);
    else if (step.do === 'snapshot') this.snapshot(view.table, step.view % 3 === 0);
    else if (step.do === 'explain')
      assert.equal(this.driver.query(view).explain().size, this.oracle.entries(view).length);
    else if (step.do === 'subscribe') {
      this.watchers.push(new Watcher(this.driver, this.oracle, view, step.pace, this.flavour !== 'objects'));
      if (this.watchers.length > this.mostWatchers) this.watchers.shift()!.close();
    } else this.watchers.splice(step.view % this.watchers.length, 1)[0]?.close();
  }

  private nest(how: 'batch' | 'commit' | 'rollback', steps: Step[]): void {
    const savepoint = [...this.oracle.tables];
    this.depth++;
    const { error } = outcomeOf(() =>
      (how === 'batch' ? batch : transaction)(() => {
        for (const step of steps) this.perform(step);
        assert(
          this.watchers.every(({ received }) => received.length === 0),
          'Subscribers hear only at the exit',
        );
        if (how === 'rollback') throw ROLLBACK;
      }),
    );
    this.depth--;
    if (error === ROLLBACK) this.oracle.tables = savepoint;
    else if (error) throw error;
  }

  private write(write: Write): void {
    // The caller's own objects may have properties that the schema lacks.
    if (this.flavour === 'objects' && JSON.stringify(write).includes('unheardOf')) return;
    const expected = outcomeOf(() => this.oracle.write(write));
    const actual = outcomeOf(() => this.driver.write(write));
    if (!(expected.error instanceof Refusal)) return assert.deepEqual(actual, expected);
    const isRefused = actual.error instanceof SluiceError && expected.error.codes.includes(actual.error.code);
    assert(isRefused, `Expected ${expected.error.message}, got ${inspect(actual)}`);
  }

  private read(view: View, query?: unknown): void {
    // Inside a batch the serial numbers of new rows are not known yet.
    if (view.read.kind === 'indexOf' && this.flavour === 'keyless' && this.depth > 0) return;
    const actual = this.driver.once(view, query);
    assertSame(actual, this.oracle.answer(view, actual));
  }

  private readSaved(view: View): void {
    const { result, error } = outcomeOf(() => JSON.stringify(this.driver.query(view)));
    if (error) {
      assert.equal(error.code, 'NOT_SERIALIZABLE');
      return assert.match(JSON.stringify(view), /"kind":"filter"/);
    }
    const relations = termsOf(view.tree)
      .flatMap(leavesOf)
      .flatMap(({ predicate }) =>
        predicate.kind === 'related'
          ? [[predicate.columns[0], this.driver.tables[predicate.target.table]]]
          : [],
      );
    const options = { related: Object.fromEntries(relations), indexes: Object.values(INDEXES) };
    this.read(view, this.driver.tables[view.table].fromJSON(result, options));
  }

  /** With `carriesOn`, the restored table takes the place of the first, where that loses nothing. */
  private snapshot(table: number, carriesOn: boolean): void {
    const restored = fromArrow(toArrow(this.driver.tables[table]));
    assert.deepEqual(
      restored.toArray(),
      this.oracle.tables[table].map(({ row }) => row),
    );
    if (!carriesOn || this.depth > 0 || this.flavour !== 'keyed') return;
    this.close();
    this.driver.tables[table] = restored;
    this.subscribeAll();
  }

  /** Serial numbers may skip, so the oracle takes them from the table. They must rise, and never come again. */
  private learnSerials(): void {
    this.oracle.tables.forEach((entries, table) => {
      if (entries.every(({ key }) => key !== undefined)) return;
      let serials: number[] = [];
      this.driver.tables[table]
        .changes$()
        .subscribe((diff: any) => (serials = [...diff.current.keys()]))
        .unsubscribe();
      entries.forEach((entry, i) => {
        if (entry.key !== undefined) return;
        assert(serials[i] > this.lastSerials[table], 'Serial numbers rise');
        entry.key = this.lastSerials[table] = serials[i];
      });
    });
  }

  private explaining(subject: unknown, work: () => void): void {
    try {
      work();
    } catch (error) {
      const context = JSON.stringify(subject, (name, value) => (name === 'rows' ? value.length : value));
      if (error instanceof Error)
        error.message = `At step ${this.steps}, ${context}\n${error.message.slice(0, 3000)}`;
      throw error;
    }
  }
}
