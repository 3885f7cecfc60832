import type { Client } from '@opensearch-project/opensearch';
import { fail, show, SluiceError } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import type { Cell, Scalar } from '../schema/values.js';
import { type BulkTarget, type Change, inverseOf, type Outcome, sendBulk } from './bulk.js';
import { cellOf, type Hit, idOf, pathOf, sourceOf } from './documents.js';
import { CONFLICT, type ErrorReply, replyError, send } from './errors.js';
import { aggregate } from './groups.js';
import { anyOf, chunksOf } from './query-dsl.js';
import { Searcher } from './searcher.js';

/** How many documents one lookup names. */
const LOOKUP = 5000;
/** Deleting every row of a large index takes longer than the client waits by default. */
const CLEAR_TIMEOUT = 3_600_000;

/** A table's documents: lookups by key, and the requests that change them. */
export class DocumentStore implements BulkTarget {
  readonly fields: Fields;
  readonly searcher: Searcher;
  /** The unique columns besides the key, which is unique by being the id. */
  readonly unique: readonly Field[];
  readonly client: Client;
  readonly index: string;
  private lastSerial = 0;

  constructor(client: Client, index: string, fields: Fields) {
    this.fields = fields;
    this.searcher = new Searcher(client, index);
    this.unique = fields.all.filter((field) => field.column.options.unique && field !== fields.key);
    this.client = client;
    this.index = index;
  }

  /** A change that adds a row. Serial numbers follow the clock, so that the rows of several writers fall in order. */
  insertion(cells: readonly Cell[], index?: number): Change {
    const { fields } = this;
    const serial = (this.lastSerial = Math.max(this.lastSerial + 1, Date.now() * 1000));
    const id = idOf(fields, fields.key ? (cells[fields.key.index] as Scalar) : serial);
    return { id, after: sourceOf(fields, cells, serial), index };
  }

  cellsOf(source: Hit['_source']): Cell[] {
    return this.fields.all.map((field) => cellOf(field, source));
  }

  /** The documents with these ids, as they are now. */
  async get(ids: readonly string[]): Promise<Map<string, Hit>> {
    const hits = new Map<string, Hit>();
    for (const chunk of chunksOf(ids, LOOKUP)) {
      const { docs } = await send<{ docs: (Hit & { found?: boolean; error?: ErrorReply })[] }>(
        'read rows',
        () => this.client.mget({ index: this.index, body: { ids: chunk } }),
      );
      for (const doc of docs) {
        if (doc.error) throw replyError('read a row', doc.error);
        if (doc.found) hits.set(doc._id, doc);
      }
    }
    return hits;
  }

  /** The document, if any, with this cell in a unique column or, without a column, with this key. */
  async find(column: string | undefined, cell: Scalar): Promise<Hit[]> {
    const { fields } = this;
    const field = column === undefined ? fields.key : fields.get(column);
    if (!field || field === fields.key) return [...(await this.get([idOf(fields, cell)])).values()];
    if (!this.unique.includes(field))
      fail('NOT_UNIQUE', `Column ${show(column)} is not unique. Declare it so, or use where.`);
    return (await this.searcher.search({ query: anyOf(field, [cell]), size: 1, seq_no_primary_term: true }))
      .hits.hits;
  }

  /** Sends changes. It notes in `undo` how to take back each that is made, and in `failures` why each other is not. */
  async apply(
    changes: readonly Change[],
    undo: Map<Change, Change>,
    failures: Map<Change, SluiceError>,
    refresh = true,
  ): Promise<void> {
    while (changes.length > 0) {
      const renumbered: Change[] = [];
      await sendBulk(this, changes, refresh, (change, outcome) => {
        const isTaken = outcome.status === CONFLICT && !change.before && !change.isUpsert;
        if (!outcome.error) undo.set(change, inverseOf(change, outcome));
        // Without a key the id is the serial number, which another writer may have picked too.
        else if (isTaken && !this.fields.key)
          renumbered.push(this.insertion(this.cellsOf(change.after!), change.index));
        else
          failures.set(
            change,
            isTaken ? this.duplicate(this.fields.key!, change) : failureOf(change, outcome),
          );
      });
      changes = renumbered;
    }
  }

  /** Takes back changes, and gives the errors of those that it could not. */
  async revert(inverses: readonly Change[]): Promise<SluiceError[]> {
    const errors: SluiceError[] = [];
    await sendBulk(this, inverses, true, (change, outcome) => {
      if (outcome.error) errors.push(failureOf(change, outcome));
    });
    return errors;
  }

  /**
   * Finds the changes, made and refreshed, whose unique values another row has too. Looking after the write lets two
   * rows swap their values, and catches two writers that add the same value at once.
   */
  async clashes(made: readonly Change[]): Promise<Map<Change, SluiceError>> {
    const clashes = new Map<Change, SluiceError>();
    for (const field of this.unique) {
      const path = pathOf(field);
      const fresh = made.filter(
        ({ before, after }) => (after?.[path] ?? null) !== null && after![path] !== before?._source[path],
      );
      for (const chunk of chunksOf(fresh, LOOKUP)) {
        const query = { terms: { [path]: chunk.map(({ after }) => after![path]) } };
        const { shared } = await aggregate(this.searcher.search, query, {
          // Without the hint, each write would have every value of the column numbered anew.
          shared: { terms: { field: path, size: LOOKUP, min_doc_count: 2, execution_hint: 'map' } },
        });
        const terms = new Set((shared.buckets as { key: unknown }[]).map(({ key }) => key));
        for (const change of chunk)
          if (terms.has(change.after![path])) clashes.set(change, this.duplicate(field, change));
      }
    }
    return clashes;
  }

  duplicate(field: Field, { after, index }: Change): SluiceError {
    const value = show(field.decode(cellOf(field, after!))) + (index === undefined ? '' : ` (row ${index})`);
    return new SluiceError(
      'DUPLICATE_KEY',
      `Column ${show(field.name)} is unique, and ${value} is taken. Use another value, or upsert.`,
    );
  }

  /** Makes all that was written visible to searches. */
  async refresh(): Promise<void> {
    // A search fails at once on a missing shard, for which a refresh would wait a minute.
    await this.searcher.count({ match_all: {} });
    await send('refresh the index', () => this.client.indices.refresh({ index: this.index }));
  }

  async clear(): Promise<void> {
    const { client, index } = this;
    const query = { match_all: {} };
    // With a shard missing this fails, where the deletion would empty the others.
    await this.refresh();
    const { failures } = await send<{ failures: { cause: ErrorReply }[] }>('clear the index', () =>
      client.deleteByQuery(
        { index, conflicts: 'proceed', refresh: true, body: { query } },
        { requestTimeout: CLEAR_TIMEOUT },
      ),
    );
    if (failures.length > 0) throw replyError('delete every row', failures[0].cause);
  }
}

function failureOf({ id, index }: Change, outcome: Outcome): SluiceError {
  return replyError(
    `write ${index === undefined ? `the row ${show(id)}` : `row ${index}`}`,
    outcome.error!,
    outcome,
  );
}
