import type { Cluster, Redis } from 'ioredis';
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

/** A second connection to the same servers, whose commands wait out an outage. The first one reports outages. */
export function patientTwin(connection: Connection): Connection {
  const patience = { enableOfflineQueue: true, maxRetriesPerRequest: null, commandTimeout: undefined };
  const twin = connection.isCluster
    ? (connection as Cluster).duplicate([], {
        enableOfflineQueue: true,
        enableAutoPipelining: false,
        redisOptions: { ...(connection as Cluster).options.redisOptions, ...patience },
      })
    : (connection as Redis).duplicate({ ...patience, enableAutoPipelining: false });
  twin.on('error', () => {});
  return twin;
}
