import { fail, show } from '../../schema/errors.js';
import type { StoreBackend } from '../backend.js';
import { checkOptions } from '../options.js';
import { checkConnection, type Connection } from './connection.js';
import { ValkeyStorage } from './valkey-storage.js';

export interface ValkeyOptions {
  /** Keeps stores on one server apart. `'sluice'` unless given. */
  readonly prefix?: string;
}

/**
 * Keeps records in Valkey or Redis, single or cluster, with jobs in BullMQ. You close the connection, after the store.
 *
 * @example
 * const connection = new Cluster(nodes, { enableAutoPipelining: true });
 * const db = await openStore(schemas, { backend: valkey(connection) });
 */
export function valkey(connection: Connection, options: ValkeyOptions = {}): StoreBackend {
  checkConnection(connection);
  checkOptions(options, ['prefix'], 'valkey');
  const { prefix = 'sluice' } = options;
  if (typeof prefix !== 'string' || !/^[^{}]+$/.test(prefix)) {
    fail('INVALID_VALUE', `A prefix is some text without braces, not ${show(prefix)}.`);
  }
  return { open: async (host) => new ValkeyStorage(connection, prefix, host) };
}
