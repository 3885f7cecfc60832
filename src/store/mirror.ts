import { Observable, Subject, Subscription } from 'rxjs';
import type { Plan } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import { fail, messageOf, show, SluiceError } from '../schema/errors.js';
import { RowEncoder } from '../schema/row-encoder.js';
import type { Schema } from '../schema/types.js';
import type { Scalar } from '../schema/values.js';
import { STAGE } from '../storage/number-vector.js';
import { LocalBackend } from '../table/local-backend.js';
import { Writer } from '../table/writes.js';
import { waves } from './concurrency.js';
import type { Definition } from './definition.js';
import { idOf } from './keys.js';

/**
 * The table behind `live`. While a stored record does not fit the schema, the table would be wrong, so it fails
 * instead; it recovers when the record is mended.
 */
export class Mirror extends LocalBackend {
  /** Ended on disposal. */
  readonly feeds: Subscription = new Subscription();
  /** The keys of the records that it has been offered, and that still exist. */
  readonly keys: Set<string> = new Set();
  private readonly definition: Definition;
  /** The data of each key that the table does not show yet. */
  private readonly unapplied = new Map<string, string>();
  private readonly misfits = new Subject<unknown>();
  /** Takes the schema's fields from a record, and ignores the others. */
  private readonly picker = new RowEncoder(this.fields, true);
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

  /** Takes a key's latest data, which is `''` if it has no record. */
  offer(key: string, data: string): void {
    if (data) this.keys.add(key);
    else if (!this.keys.delete(key)) return;
    this.unapplied.set(key, data);
  }

  /** Applies what was offered, as one step. */
  flush(): void {
    if (this.unapplied.size === 0 || this.feeds.closed) return;
    try {
      if (!this.load()) {
        this.step((writer) => {
          for (const [key, data] of this.unapplied) this.apply(writer, key, data);
        });
      }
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

  private step(change: (writer: Writer) => void): void {
    this.edit((edit) => {
      change(new Writer(this.catalog, this.picker, edit));
      // Subscribers hear at the end of this edit, and may read the table.
      this.misfit = undefined;
    });
  }

  /** Fills a new table in blocks, and says whether it did. Only going record by record can name one that misfits. */
  private load(): boolean {
    const { store } = this.catalog;
    if (store.length > 0 || this.misfit) return false;
    const records = [...this.unapplied.values()].filter((data) => data !== '');
    try {
      this.step((writer) => {
        store.reserve(records.length);
        for (const block of waves(records, STAGE))
          writer.apply({ op: 'insertMany', rows: block.map((data) => JSON.parse(data) as unknown) });
      });
      return true;
    } catch {
      return false;
    }
  }

  private apply(writer: Writer, key: string, data: string): void {
    if (!data) return this.remove(writer, idOf(key));
    try {
      writer.apply({ op: 'upsert', row: JSON.parse(data) });
    } catch (cause) {
      fail(
        cause instanceof SluiceError ? cause.code : 'INVALID_VALUE',
        `Record ${show(idOf(key))} of ${show(this.definition.name)} does not fit the live table. ${messageOf(cause)}`,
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
