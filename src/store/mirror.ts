import { Observable, Subject, Subscription } from 'rxjs';
import type { Plan } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import { fail, messageOf, show, SluiceError } from '../schema/errors.js';
import type { Schema } from '../schema/types.js';
import type { Scalar } from '../schema/values.js';
import { LocalBackend } from '../table/local-backend.js';
import { Writer } from '../table/writes.js';
import type { Definition } from './definition.js';
import type { Head } from './head.js';
import { idOf } from './keys.js';
import type { StoredRecord } from './types.js';

/**
 * The table behind `live`. While a stored record does not fit the schema, the table would be wrong, so it fails
 * instead; it recovers when the record is mended.
 */
export class Mirror extends LocalBackend {
  /** Ended on disposal. */
  readonly feeds: Subscription = new Subscription();
  private readonly definition: Definition;
  private readonly versions = new Map<string, number>();
  /** The data of each key that the table does not show yet. */
  private readonly unapplied = new Map<string, string>();
  private readonly misfits = new Subject<unknown>();
  private misfit: unknown;

  constructor(schema: Schema, definition: Definition) {
    super(schema);
    const { key, name } = definition;
    if (this.fields.key?.name !== key) {
      fail(
        'INVALID_SCHEMA',
        `A live table of ${show(name)} needs the column ${show(key)} with { key: true }.`,
      );
    }
    this.definition = definition;
    this.readOnly = `This table follows a store. Write to its collection ${show(name)} instead.`;
  }

  /** Heads may arrive twice and in any order. */
  offer(key: string, { state, data }: Head): void {
    const known = this.versions.get(key);
    if (state.version <= (known ?? 0)) return;
    this.versions.set(key, state.version);
    if (data || known) this.unapplied.set(key, data);
  }

  /** Applies what was offered, as one step. */
  flush(): void {
    if (this.unapplied.size === 0 || this.feeds.closed) return;
    try {
      this.edit((edit) => {
        const writer = new Writer(this.catalog, this.encoder, edit);
        for (const [key, data] of this.unapplied) this.apply(writer, key, data);
        // Subscribers hear at the end of this edit, and may read the table.
        this.misfit = undefined;
      });
      this.unapplied.clear();
    } catch (error) {
      this.misfit = error;
      this.misfits.next(error);
    }
  }

  checkFit(): void {
    if (this.misfit) throw this.misfit;
  }

  override read(plan: Plan, read: Read): unknown {
    this.checkFit();
    return super.read(plan, read);
  }

  override find(column: string | undefined, cell: Scalar): unknown {
    this.checkFit();
    return super.find(column, cell);
  }

  override watch(plan: Plan, read: Read): Observable<unknown> {
    return new Observable((subscriber) => {
      this.checkFit();
      subscriber.add(this.misfits.subscribe((error) => subscriber.error(error)));
      return super.watch(plan, read).subscribe(subscriber);
    });
  }

  override dispose(): void {
    this.feeds.unsubscribe();
    super.dispose();
  }

  private apply(writer: Writer, key: string, data: string): void {
    const id = idOf(key);
    if (!data) return this.remove(writer, id);
    const record = JSON.parse(data) as StoredRecord;
    const shown = Object.entries(record).filter(([field]) => this.fields.find(field));
    try {
      writer.apply({ op: 'upsert', row: Object.fromEntries(shown) });
    } catch (cause) {
      fail(
        cause instanceof SluiceError ? cause.code : 'INVALID_VALUE',
        `Record ${show(id)} of ${show(this.definition.name)} does not fit the live table. ${messageOf(cause)}`,
        { cause },
      );
    }
  }

  private remove(writer: Writer, id: unknown): void {
    const { name, column } = this.fields.key!;
    let cell: Scalar;
    try {
      cell = this.fields.key!.operand(column.options.parse ? column.options.parse(id) : id);
    } catch {
      // An id that does not fit the key column was never in the table.
      return;
    }
    writer.apply({ op: 'deleteBy', column: name, cell });
  }
}
