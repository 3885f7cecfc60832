import type { Host, Notify, Stop } from '../backend.js';
import { unref } from '../concurrency.js';
import { type Connection, PATIENT, twinOf } from './connection.js';
import { BUCKETS, DELETIONS_KEPT, type KeySpace } from './key-space.js';

/** How long a lost message can delay a change, in milliseconds. */
const POLL_INTERVAL = 2000;

interface Cursor {
  readonly name: string;
  /** The score of the last member that was seen. */
  position: string;
}

/**
 * Follows a collection by keeping a position in each bucket's lists of changes. Messages only say where to look, so
 * nothing is missed while a connection or a node is down.
 */
export async function watchChanges(
  connection: Connection,
  space: KeySpace,
  host: Host,
  collection: string,
  notify: Notify,
): Promise<Stop> {
  async function atEndOf(name: string): Promise<Cursor> {
    host.stats.keysRead++;
    const [, position = '0'] = (await connection.zrevrange(name, 0, 0, 'WITHSCORES')).flat();
    return { name, position };
  }
  const [changes, deletions] = await Promise.all([
    Promise.all(BUCKETS.map((bucket) => atEndOf(space.changes(bucket, collection)))),
    Promise.all(BUCKETS.map((bucket) => atEndOf(space.deletions(bucket, collection)))),
  ]);
  const due = new Set<number>();
  let isPulling = false;
  let isFailing = false;
  let isStopped = false;

  async function after({ name, position }: Cursor): Promise<{ keys: string[]; position: string }> {
    host.stats.keysRead++;
    const list = (await connection.zrangebyscore(name, `(${position}`, '+inf', 'WITHSCORES')).flat();
    return { keys: list.filter((_, i) => i % 2 === 0), position: list.at(-1) ?? position };
  }

  async function pull(buckets: readonly number[]): Promise<void> {
    const cursors = [changes, deletions].flatMap((lists) => buckets.map((bucket) => lists[bucket]));
    const news = await Promise.all(cursors.map(after));
    const hasGap = news.slice(buckets.length).some(({ keys }) => keys.length >= DELETIONS_KEPT);
    await notify(
      news.flatMap(({ keys }) => keys),
      hasGap,
    );
    cursors.forEach((cursor, i) => (cursor.position = news[i].position));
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
