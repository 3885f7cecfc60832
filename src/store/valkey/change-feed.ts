import type { Host, Stop } from '../backend.js';
import { unref } from '../concurrency.js';
import { type Connection, PATIENT, twinOf } from './connection.js';
import { BUCKETS, type KeySpace } from './key-space.js';

/** How long a lost message can delay a change, in milliseconds. */
const POLL_INTERVAL = 2000;

/**
 * Follows a collection by keeping a position in each bucket's list of changes. Messages only say where to look, so
 * nothing is missed while a connection or a node is down.
 */
export async function watchChanges(
  connection: Connection,
  space: KeySpace,
  host: Host,
  collection: string,
  notify: (keys: string[]) => Promise<void>,
): Promise<Stop> {
  const changes = (bucket: number): string => {
    host.stats.keysRead++;
    return space.changes(bucket, collection);
  };
  const positions = await Promise.all(
    BUCKETS.map(
      async (bucket) => (await connection.zrevrange(changes(bucket), 0, 0, 'WITHSCORES')).flat()[1] ?? 0,
    ),
  );
  const due = new Set<number>();
  let isPulling = false;
  let isFailing = false;
  let isStopped = false;

  async function pull(buckets: readonly number[]): Promise<void> {
    const lists = await Promise.all(
      buckets.map(async (bucket) =>
        (
          await connection.zrangebyscore(changes(bucket), `(${positions[bucket]}`, '+inf', 'WITHSCORES')
        ).flat(),
      ),
    );
    await notify(lists.flatMap((list) => list.filter((_, i) => i % 2 === 0)));
    lists.forEach((list, i) => (positions[buckets[i]] = list.at(-1) ?? positions[buckets[i]]));
  }

  async function lookAt(buckets: readonly number[]): Promise<void> {
    for (const bucket of buckets) due.add(bucket);
    if (isPulling) return;
    isPulling = true;
    try {
      while (due.size > 0 && !isStopped) {
        const next = [...due];
        due.clear();
        await pull(next);
      }
      isFailing = false;
    } catch (error) {
      if (!isFailing && !isStopped) host.report(error);
      isFailing = true;
    } finally {
      isPulling = false;
    }
  }

  const listener = twinOf(connection, PATIENT);
  const lookEverywhere = (): void => void lookAt(BUCKETS);
  const poll = unref(setInterval(lookEverywhere, POLL_INTERVAL));
  listener.on(
    'message',
    (_channel: string, message: string) => void lookAt(BUCKETS.filter((bucket) => `${bucket}` === message)),
  );
  listener.on('ready', lookEverywhere);
  // Polling alone is enough to stay right, so a refused subscription is only reported.
  await listener.subscribe(space.channel(collection)).catch(host.report);
  await lookAt(BUCKETS);

  return () => {
    isStopped = true;
    clearInterval(poll);
    listener.disconnect();
  };
}
