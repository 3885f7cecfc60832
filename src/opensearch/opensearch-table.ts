import type { Client } from '@opensearch-project/opensearch';
import { from, NEVER, type ObservableInput } from 'rxjs';
import type { FromJsonOptions } from '../query/from-json.js';
import type { Query } from '../query/query.js';
import { Selection } from '../query/selection.js';
import { Table } from '../query/table.js';
import { isStream, type Stream } from '../reactive/source.js';
import { predicatesOf } from '../remote/portable.js';
import { RemoteBackend } from '../remote/remote-backend.js';
import { fail, show } from '../schema/errors.js';
import { Fields } from '../schema/fields.js';
import type { NewRow, Row, Schema } from '../schema/types.js';
import { checkOptions } from '../schema/values.js';
import { load, type LoadOptions, type LoadReport } from './load.js';
import { openIndex } from './open-index.js';
import { OpenSearchDriver } from './opensearch-driver.js';
import { DocumentStore } from './store.js';

export interface OpenSearchOptions {
  /** Each emission refreshes the live results, to pick up the changes of other writers. */
  readonly refresh?: Stream<unknown>;
  /** Settings for a new index, such as `{ number_of_shards: 2 }`. */
  readonly settings?: object;
}

/** A table in an OpenSearch index. */
export class OpenSearchTable<S extends Schema = Schema> extends Table<S, Row<S>, 'async'> {
  readonly #backend: RemoteBackend;
  readonly #driver: OpenSearchDriver;

  constructor(driver: OpenSearchDriver) {
    const backend = new RemoteBackend(driver);
    super(backend);
    this.#backend = backend;
    this.#driver = driver;
  }

  /** A relation reads rows that narrowing the view does not hide, so even one to this table must be in `related`. */
  override fromJSON(json: unknown, options?: FromJsonOptions): Query<S, Row<S>, Row<S>, 'async'> {
    const query = super.fromJSON(json, options);
    for (const term of predicatesOf(Selection.planOf(query))) {
      if (term.op !== 'related') continue;
      const related = options?.related ?? {};
      const named = Object.hasOwn(related, term.column) ? Selection.planOf(related[term.column]) : undefined;
      if (named?.backend !== term.target.backend)
        fail(
          'INVALID_QUERY',
          `This view relates ${show(term.column)} to its own table. To allow that, pass the table in { related }.`,
        );
    }
    return query;
  }

  /**
   * Inserts more rows than fit in memory. Unlike `insertMany` it keeps the rows that are good, and reports each
   * of the others.
   *
   * @example
   * const { loaded, failures } = await flights.load(readRows(), { onProgress: showProgress });
   */
  load<T extends NewRow<S>>(
    rows: Iterable<T> | AsyncIterable<T>,
    options: LoadOptions = {},
  ): Promise<LoadReport<T>> {
    const driver = this.#driver;
    const refresh = (): Promise<void> => driver.lastInTurn(() => driver.store.refresh());
    return this.#backend.change(() =>
      load(driver, rows, options).then(
        (report) => refresh().then(() => report),
        // What was loaded before the failure should show, but the failure is the thing to report.
        (error: unknown) => refresh().finally(() => Promise.reject(error)) as Promise<never>,
      ),
    );
  }
}

/**
 * A table in an OpenSearch index, which is created from the schema if it does not exist. The client stays yours to
 * configure and to close.
 *
 * @example
 * const flights = await openSearchTable(new Client({ node }), 'flights', schema, { refresh: interval(5000) });
 */
export async function openSearchTable<const S extends Schema>(
  client: Client,
  index: string,
  schema: S,
  options: OpenSearchOptions = {},
): Promise<OpenSearchTable<S>> {
  if (typeof client?.msearch !== 'function')
    fail(
      'INVALID_VALUE',
      `openSearchTable takes a Client of @opensearch-project/opensearch, not ${show(client)}.`,
    );
  const { refresh = NEVER, settings } = checkOptions(
    options,
    ['refresh', 'settings'],
    'openSearchTable()',
  ) as OpenSearchOptions;
  if (!isStream(refresh)) fail('INVALID_VALUE', `refresh takes an observable, not ${show(refresh)}.`);
  const fields = new Fields(schema);
  await openIndex(client, index, fields, settings);
  const store = new DocumentStore(client, index, fields);
  return new OpenSearchTable(new OpenSearchDriver(store, from(refresh as ObservableInput<unknown>)));
}
