import type { Queue as BullQueue } from 'bullmq';
import type { Host, JobQueue } from '../backend.js';
import { missingPeer } from '../failures.js';
import { type Connection, PATIENT, twinOf } from './connection.js';

/** The keys that BullMQ's scripts declare, and the job's own two. Which of them a call touches is not visible. */
const KEYS = { add: 8, run: 27, drain: 5 };
/** Jobs are safe to repeat, so a dead worker's are taken over sooner than BullMQ's minute. */
const WORKER = { concurrency: 32, lockDuration: 10_000, stalledInterval: 5000 };

export async function bullQueue(
  connection: Connection,
  prefix: string,
  host: Host,
  delay: number,
  run: ((key: string) => Promise<void>) | undefined,
): Promise<JobQueue> {
  const { Queue, Worker } = await import('bullmq').catch(missingPeer('bullmq', 'A store on Valkey'));
  const { stats } = host;
  const place = { prefix: `{${prefix}:jobs}` };
  const report = (error: unknown): void => {
    if (connection.status === 'ready' && !isClosed) host.report(error);
  };
  let isClosed = false;

  // The queue is made when first needed, so that a store that only reads writes nothing. It has its own connection,
  // since ioredis copies each of BullMQ's many scripts into every pipeline of the one that it is given.
  let queue: BullQueue | undefined;
  let sender: Connection | undefined;
  const openQueue = (): BullQueue => {
    sender ??= twinOf(connection);
    return (queue ??= new Queue('relayout', { ...place, connection: sender, skipWaitingForReady: true }).on(
      'error',
      report,
    ));
  };

  const twin = run && twinOf(connection, PATIENT);
  const work = async ({ data }: { data: { key: string } }): Promise<void> => {
    stats.keysWritten += KEYS.run;
    await run!(data.key).catch(host.report);
  };
  const worker = twin && new Worker('relayout', work, { ...place, connection: twin, ...WORKER });
  worker?.on('error', report);
  await worker?.waitUntilReady();

  return {
    async add(key) {
      stats.keysWritten += KEYS.add;
      // Without `keepLastIfActive`, a job added while its twin runs would be dropped.
      const deduplication = { id: key, keepLastIfActive: true };
      await openQueue().add(
        'relayout',
        { key },
        { delay, deduplication, removeOnComplete: true, removeOnFail: true },
      );
    },
    async clear() {
      stats.keysWritten += KEYS.drain;
      await openQueue().drain(true);
    },
    async close() {
      isClosed = true;
      await worker?.close(twin?.status !== 'ready');
      twin?.disconnect();
      await queue?.close();
      sender?.disconnect();
    },
  };
}
