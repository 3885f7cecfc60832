import type { Write } from '../query/backend.js';
import { type Plan, planOf } from '../query/plan.js';
import { guardWrite } from '../query/write-guard.js';
import { fail } from '../schema/errors.js';
import { RowEncoder } from '../schema/row-encoder.js';
import { type Cell, equal } from '../schema/values.js';
import type { Change } from './bulk.js';
import { commit, isConflict } from './commit.js';
import { type Hit, SERIAL, sourceOf } from './documents.js';
import { backOff } from './errors.js';
import { withKeys } from './related.js';
import { Result } from './result.js';
import type { DocumentStore } from './store.js';

/** Reads what a write depends on and gives its changes, with the number of rows for the writes that report one. */
type Draft = () => Promise<{ changes: Change[]; count?: number }>;

/** A `Result` never looks at a plan's back end. */
const WHOLE_TABLE = planOf(undefined!);

/** Turns writes into changes of documents. */
export class Writer {
  private readonly store: DocumentStore;
  private readonly encoder: RowEncoder;

  constructor(store: DocumentStore) {
    this.store = store;
    this.encoder = new RowEncoder(store.fields);
  }

  /** Checks and copies a write's values at once, and returns the work to do when its turn comes. */
  prepare(write: Write): () => Promise<number | void> {
    if (write.op === 'clear') return () => this.store.clear();
    const draft = this.draft(write);
    return async () => {
      for (let attempt = 0; ; attempt++) {
        const { changes, count } = await draft();
        try {
          await commit(this.store, changes);
          return count;
        } catch (error) {
          if (!isConflict(error) || !(await backOff(attempt))) throw error;
        }
      }
    };
  }

  /** A change that adds a row. */
  insertion(row: unknown, index?: number): Change {
    return this.store.insertion(this.encoder.encode(row, index), index);
  }

  private draft(write: Exclude<Write, { op: 'clear' }>): Draft {
    const { store } = this;
    if (write.op === 'createUniqueIndex') {
      const field = store.fields.get(write.column);
      if (field === store.fields.key || store.unique.includes(field)) return async () => ({ changes: [] });
      fail(
        'UNSUPPORTED',
        'createUniqueIndex cannot run on OpenSearch. Declare the column unique in the schema.',
      );
    }
    if (write.op.startsWith('upsert') && !store.fields.key)
      fail('NOT_UNIQUE', 'upsert needs a key column. Declare one with { key: true }.');
    if ('row' in write || 'rows' in write) {
      const changes =
        'row' in write
          ? [this.insertion(write.row)]
          : Array.from(write.rows, (row, i) => this.insertion(row, i));
      const ids = new Set<string>();
      for (const change of changes)
        if (ids.size === ids.add(change.id).size) throw store.duplicate(store.fields.key!, change);
      if (write.op === 'replaceAll') return () => this.replaceAll(changes);
      if (write.op === 'insert' || write.op === 'insertMany') return async () => ({ changes });
      return () => this.upsert(changes);
    }

    if ('plan' in write) guardWrite(write.plan);
    const patch = 'patch' in write ? this.encoder.patcher(write.patch) : undefined;
    const find = 'plan' in write ? this.finderOf(write.plan) : () => store.find(write.column, write.cell);
    return async () => {
      const hits = await find();
      const changes = hits.flatMap((hit) =>
        patch ? this.update(hit, patch(store.cellsOf(hit._source))) : deletion(hit),
      );
      return { changes, count: hits.length };
    };
  }

  private async upsert(insertions: readonly Change[]): ReturnType<Draft> {
    const { store } = this;
    const hits = await store.get(insertions.map(({ id }) => id));
    const changes = insertions.flatMap((change) => {
      const hit = hits.get(change.id);
      return hit
        ? this.update(hit, store.cellsOf(change.after!), change.index)
        : { ...change, isUpsert: true };
    });
    return { changes };
  }

  /** The table takes the order of the rows. They keep their serial numbers up to the first that is new or has moved. */
  private async replaceAll(insertions: readonly Change[]): ReturnType<Draft> {
    const old = new Map((await this.hitsOf(WHOLE_TABLE)).map((hit) => [hit._id, hit]));
    let lastSerial = -Infinity;
    const written = insertions.flatMap((change) => {
      const before = old.get(change.id);
      const serial = before?._source[SERIAL] as number;
      // Another writer's clock may be ahead, and its rows would then sort after those that are numbered anew.
      const staysPut = before && serial > lastSerial && serial < (change.after![SERIAL] as number);
      lastSerial = staysPut ? serial : Infinity;
      old.delete(change.id);
      return staysPut
        ? this.update(before, this.store.cellsOf(change.after!), change.index)
        : { ...change, before, isUpsert: true };
    });
    return { changes: [...written, ...Array.from(old.values(), deletion)] };
  }

  /** An updated row keeps its place in insertion order. */
  private update(before: Hit, cells: readonly Cell[], index?: number): Change[] {
    const { store } = this;
    if (equal(cells, store.cellsOf(before._source))) return [];
    return [
      {
        id: before._id,
        before,
        after: sourceOf(store.fields, cells, before._source[SERIAL] as number),
        index,
      },
    ];
  }

  private finderOf(plan: Plan): () => Promise<Hit[]> {
    const keyed = withKeys(plan);
    return async () => this.hitsOf(await keyed);
  }

  private hitsOf(plan: Plan): Promise<Hit[]> {
    return new Result(this.store.searcher, this.store.fields, plan).hits();
  }
}

function deletion(before: Hit): Change {
  return { id: before._id, before };
}
