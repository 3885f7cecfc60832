import type { Queue as BullQueue } from 'bullmq';
import type { Host, JobQueue } from '../backend.js';
import { missingPeer } from '../failures.js';
import { type Connection, patientTwin } from './connection.js';

/** The keys that BullMQ's scripts declare, and the job's own two. Which of them a call touches is not visible. */
const KEYS = { add: 8, run: 27, drain: 5 };
const CONCURRENCY = 32;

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

  // The queue is made when first needed, so that a store that only reads writes nothing.
  let queue: BullQueue | undefined;
  const openQueue = (): BullQueue =>
    (queue ??= new Queue('relayout', { ...place, connection, skipWaitingForReady: true }).on(
      'error',
      report,
    ));

  const twin = run && patientTwin(connection);
  const work = async ({ data }: { data: { key: string } }): Promise<void> => {
    stats.keysWritten += KEYS.run;
    await run!(data.key).catch(host.report);
  };
  const worker =
    twin && new Worker('relayout', work, { ...place, connection: twin, concurrency: CONCURRENCY });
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
    },
  };
}
