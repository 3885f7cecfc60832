import { gathered } from '../groups.js';
import type { Connection } from './connection.js';
import { bucketOf, BUCKETS } from './key-space.js';

/** One script can reach all the keys of a lane: a bucket on a cluster, and everything on a single server. */
export function laneCount(connection: Connection): number {
  return connection.isCluster ? BUCKETS.length : 1;
}

/** A command costs the client far more than an argument, so the calls that a tick makes to one lane are served as one. */
export function byLane<T extends { readonly key: string }, R>(
  connection: Connection,
  serve: (items: T[]) => Promise<R[]>,
  weigh?: (item: T) => number,
): (item: T) => Promise<R> {
  const lanes = Array.from({ length: laneCount(connection) }, () => gathered(serve, endOfTick, weigh));
  return (item) => lanes[bucketOf(item.key) % lanes.length](item);
}

function endOfTick(): Promise<void> {
  return new Promise((resolve) => process.nextTick(resolve));
}
