import { Observable } from 'rxjs';
import { explain } from '../graph/explain.js';
import { Graph, type GraphEngine } from '../graph/graph.js';
import { Catalog } from '../indexes/catalog.js';
import type { Write } from '../query/backend.js';
import type { Plan } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import type { Explanation } from '../query/results.js';
import { atomically, inTransaction, onRollback, type Synchronous, transaction } from '../reactive/batch.js';
import { hold, isComputing, prepare } from '../reactive/scheduler.js';
import { fail } from '../schema/errors.js';
import { Fields } from '../schema/fields.js';
import { RowEncoder } from '../schema/row-encoder.js';
import type { Schema } from '../schema/types.js';
import type { Scalar } from '../schema/values.js';
import { Projection } from '../storage/projection.js';
import { Store } from '../storage/store.js';
import { Edit } from './edit.js';
import { Output } from './output.js';
import { readOnce } from './read-once.js';
import { slotBy, Writer } from './writes.js';

/** Dead slots are reclaimed once there are this many more than half the live ones. */
const TOLERATED_DEAD = 256;

/** A table in this process: its rows, its live graph and its subscribers. */
export class LocalBackend implements GraphEngine {
  readonly fields: Fields;
  readonly encoder: RowEncoder;
  readonly graph: Graph = new Graph(this);
  catalog: Catalog;
  /** Why writes are refused, if they are. `edit` still works, for whatever feeds the table. */
  readOnly: string | undefined = undefined;
  private readonly outputs = new Set<Output>();
  /** How many reads and writes are under way, whose callbacks must not write. */
  private busy = 0;
  private isChanged = false;
  private isDisposed = false;

  /** With `keepsObjects`, results are the caller's own row objects. */
  constructor(schema: Schema, keepsObjects = false) {
    this.fields = new Fields(schema);
    this.encoder = new RowEncoder(this.fields, keepsObjects);
    const unique = this.fields.all.filter(({ column }) => column.options.key || column.options.unique);
    this.catalog = new Catalog(new Store(this.fields, keepsObjects ? [] : undefined), unique);
  }

  read(plan: Plan, read: Read): unknown {
    this.checkOpen();
    this.busy++;
    try {
      return readOnce(this.catalog, plan, read);
    } finally {
      this.busy--;
    }
  }

  watch(plan: Plan, read: Read): Observable<unknown> {
    return new Observable((subscriber) => {
      if (this.isDisposed) return subscriber.complete();
      hold(() => {
        const output = new Output(this, plan, read, subscriber);
        this.outputs.add(output);
        subscriber.add(() => this.outputs.delete(output));
      }, subscriber);
    });
  }

  find(column: string | undefined, cell: Scalar): unknown {
    const slot = this.slotOf(column, cell);
    return slot < 0 ? undefined : Projection.of(this.catalog.store).row(slot);
  }

  /** The slot of the row that `find` gives, or -1. */
  slotOf(column: string | undefined, cell: Scalar): number {
    this.checkOpen();
    return column === undefined ? this.catalog.slotOfKey(cell) : slotBy(this.catalog, column, cell);
  }

  write(write: Write): unknown {
    if (this.readOnly) fail('READ_ONLY', this.readOnly);
    return this.edit((edit) => new Writer(this.catalog, this.encoder, edit).apply(write));
  }

  /** Makes changes, all or none, as one step. */
  edit<T>(change: (edit: Edit) => T): T {
    this.checkOpen();
    if (this.busy > 0 || isComputing()) {
      fail(
        'READ_ONLY',
        'A filter, parse or from function cannot write. Write in a subscriber, or after the call.',
      );
    }
    return atomically(() => {
      const edit = new Edit(this.catalog);
      this.noteChange();
      onRollback(() => {
        edit.undo();
        this.noteChange();
      });
      this.busy++;
      try {
        const result = change(edit);
        edit.finish();
        return result;
      } finally {
        this.busy--;
      }
    });
  }

  transaction<T>(work: () => T): T {
    return transaction(work as Synchronous<T>);
  }

  explain(plan: Plan): Explanation {
    this.checkOpen();
    return explain(this.graph, plan);
  }

  dispose(): void {
    this.isDisposed = true;
    hold(() => this.outputs.forEach((output) => output.complete()));
  }

  checkOpen(): void {
    if (this.isDisposed) fail('DISPOSED', 'This table has been disposed.');
  }

  private noteChange(): void {
    if (!this.isChanged) prepare(this.publish);
    this.isChanged = true;
  }

  private readonly publish = (): void => {
    const { store, unique } = this.catalog;
    this.isChanged = false;
    // An open transaction still needs the dead slots, to roll back.
    if (store.length - store.size > TOLERATED_DEAD + store.size / 2 && !inTransaction()) {
      this.catalog = new Catalog(store.compacted(), unique.keys());
    }
    this.graph.markRows();
  };
}
