import type { Cluster, Redis, RedisOptions } from 'ioredis';
import { fail, show } from '../../schema/errors.js';

export type Connection = Redis | Cluster;

export function checkConnection(connection: Connection): void {
  if (typeof connection?.defineCommand !== 'function') {
    // An address can hold a password, so only its type is shown.
    fail(
      'INVALID_VALUE',
      `valkey takes an ioredis client or cluster, such as new Redis(url), not a value of type ${typeof connection}.`,
    );
  }
  const { keyPrefix, scaleReads = 'master', redisOptions } = connection.options as Cluster['options'];
  if (keyPrefix || (redisOptions as Redis['options'] | undefined)?.keyPrefix) {
    fail(
      'UNSUPPORTED',
      'BullMQ cannot use a connection with a keyPrefix. Use valkey(connection, { prefix }) instead.',
    );
  }
  if (scaleReads !== 'master') {
    fail(
      'UNSUPPORTED',
      `With scaleReads ${show(scaleReads)}, a replica could give an old value. Use a connection without it.`,
    );
  }
}

type Patience = Pick<RedisOptions, 'maxRetriesPerRequest' | 'commandTimeout'>;

/** Makes a connection's commands wait out an outage. */
export const PATIENT: Patience = { maxRetriesPerRequest: null, commandTimeout: undefined };

/** A second connection to the same servers. Outages are left to the first one to report. */
export function twinOf(connection: Connection, options: Patience = {}): Connection {
  const plain = { enableOfflineQueue: true, enableAutoPipelining: false };
  const { redisOptions } = connection.options as Cluster['options'];
  const twin = connection.isCluster
    ? (connection as Cluster).duplicate([], { ...plain, redisOptions: { ...redisOptions, ...options } })
    : (connection as Redis).duplicate({ ...plain, ...options });
  twin.on('error', () => {});
  return twin;
}
