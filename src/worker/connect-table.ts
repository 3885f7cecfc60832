import { Table } from '../query/table.js';
import { RemoteBackend } from '../remote/remote-backend.js';
import type { Row, Schema } from '../schema/types.js';
import { Connection } from './connection.js';
import { mirrorFields } from './schema-mirror.js';
import type { AnyWorker } from './threads.js';
import { WorkerDriver } from './worker-driver.js';

/**
 * The table that a worker exposes, once it does. Give the schema, or only its type, for typed queries; a table with
 * a column from `defineColumn` needs the schema itself. `dispose` lets go of the worker and leaves it running.
 *
 * @example
 * const flights = await connectTable<typeof schema>(new Worker(url, { type: 'module' }));
 * flights.range('delay', delay$).count$().subscribe(showCount);
 */
export async function connectTable<S extends Schema = Schema>(
  worker: AnyWorker,
  schema?: S,
): Promise<Table<S, Row<S>, 'async'>> {
  const connection = new Connection(worker);
  try {
    const { columns, lock } = await connection.call('describe');
    if (lock) connection.watchLock(lock);
    return new Table(new RemoteBackend(new WorkerDriver(connection, mirrorFields(columns, schema), columns)));
  } catch (error) {
    connection.close();
    throw error;
  }
}
