import type { Table } from '../query/table.js';
import { fail, show } from '../schema/errors.js';
import type { Schema } from '../schema/types.js';
import { checkLayout, type Definition } from './definition.js';
import type { Engine } from './engine.js';
import { checkStoreLimit } from './limits.js';
import { follow } from './live.js';
import { checkOptions } from './options.js';
import { relayoutAll, relayoutOne, type RelayoutOptions, type RelayoutProgress } from './relayout.js';
import { resolve } from './resolve.js';
import type {
  CollectionSchema,
  Id,
  Layout,
  LayoutSetting,
  ResolvedRecord,
  StoredRecord,
  WriteOptions,
  WrittenRecord,
} from './types.js';

/** The records of one kind. Once a write has resolved, no read in any process returns the old value. */
export class Collection<C extends CollectionSchema = CollectionSchema> {
  readonly #engine: Engine;
  readonly #definition: Definition;

  constructor(engine: Engine, definition: Definition) {
    this.#engine = engine;
    this.#definition = definition;
  }

  /** The record with its links resolved one level deep, in order. Targets that do not exist are left out. */
  get(id: Id): Promise<ResolvedRecord<C> | undefined> {
    const record = this.#engine.call(() =>
      resolve(this.#engine, this.#definition, this.#definition.keyOf(id)),
    );
    return record as Promise<ResolvedRecord<C> | undefined>;
  }

  /** Inserts the record, or replaces the one with its id. Its links may name records that do not exist yet. */
  put(record: WrittenRecord<C>, options: WriteOptions = {}): Promise<void> {
    return this.#engine.call(async () => {
      const checked = this.#definition.check(record);
      await this.#write(checked[this.#definition.key], options, () => checked);
    });
  }

  /** Replaces the fields that the patch has, skipping `undefined`. Resolves to whether the record exists. */
  update(id: Id, patch: WrittenRecord<C>, options: WriteOptions = {}): Promise<boolean> {
    return this.#engine.call(() => {
      const { key, name } = this.#definition;
      const changes = this.#definition.check(patch);
      if (Object.hasOwn(changes, key) && changes[key] !== id) {
        fail(
          'INVALID_VALUE',
          `The key of ${show(name)} cannot change from ${show(id)} to ${show(changes[key])}. Put a new record and delete this one.`,
        );
      }
      return this.#write(id, options, (data) => (data ? { ...JSON.parse(data), ...changes } : undefined));
    });
  }

  /** Resolves to whether the record existed. Links to it stay, and resolve again if it is put again. */
  delete(id: Id): Promise<boolean> {
    return this.#engine.call(() => this.#write(id, { layout: 'auto' }, (data) => (data ? null : undefined)));
  }

  /** `undefined` if there is no such record. */
  layoutOf(id: Id): Promise<Layout | undefined> {
    return this.#engine.call(async () => {
      const [head] = await this.#engine.storage.heads([this.#definition.keyOf(id)]);
      return head?.data ? head.state.layout : undefined;
    });
  }

  /** Pins the layout and converts the record now; `'auto'` unpins it. Resolves to whether the record exists. */
  relayout(id: Id, layout: LayoutSetting): Promise<boolean> {
    return this.#engine.call(async () => {
      const key = this.#definition.keyOf(id);
      return (await relayoutOne(this.#engine, this.#definition, key, checkLayout(layout))) !== undefined;
    });
  }

  /** `relayout` for many records. It is safe to interrupt and to run again. */
  relayoutAll(options: RelayoutOptions = {}): Promise<RelayoutProgress> {
    return this.#engine.call(() => relayoutAll(this.#engine, this.#definition, options));
  }

  /**
   * A read-only table of the fields that `schema` names, with ids in link fields. It follows the store until it is
   * disposed or the store closes.
   */
  live<const S extends Schema>(schema: S): Promise<Table<S>> {
    return this.#engine.call(() => follow(this.#engine, this.#definition, schema));
  }

  /** `next` gives the new record, `null` to delete it or `undefined` to do nothing. */
  async #write(
    id: unknown,
    options: WriteOptions,
    next: (data: string) => StoredRecord | null | undefined,
  ): Promise<boolean> {
    const { planner, protocol, jobs, inOrder } = this.#engine;
    const key = this.#definition.keyOf(id);
    checkOptions(options, ['layout'], 'A write');
    const pin = options.layout === undefined ? undefined : checkLayout(options.layout);

    return inOrder(key, async () => {
      const readCount = jobs.reads.take(key);
      const written = await protocol.write(key, (old) => {
        const record = next(old);
        if (record === undefined) return undefined;
        // V8 builds JSON from pieces, which take twice the memory until `trim` joins them.
        const data = record ? JSON.stringify(record).trim() : '';
        checkStoreLimit('recordLength', data.length, 'characters in a record');
        return (draft) => {
          draft.write(data);
          draft.linkTo(this.#definition.targetsOf(record ?? {}, data));
          planner.pin(draft, pin);
          if (old && data) planner.noteUpdate(draft, readCount);
          else planner.reset(draft);
        };
      });
      if (written) await jobs.tidy(written);
      return written !== undefined;
    });
  }
}
