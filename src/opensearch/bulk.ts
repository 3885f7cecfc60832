import type { Client } from '@opensearch-project/opensearch';
import { fail, messageOf } from '../schema/errors.js';
import type { Hit, Source } from './documents.js';
import { backOff, type ErrorReply, isUnanswered, send, TOO_MANY_REQUESTS } from './errors.js';

/** One document's part in a write. It applies only if the document is still as `before` says, or still absent. */
export interface Change {
  readonly id: string;
  readonly before?: Hit;
  readonly after?: Source;
  /** Whether it adds a row only because none had its id when it looked. */
  readonly isUpsert?: boolean;
  /** The row's place in its batch, for messages. */
  readonly index?: number;
}

export interface Outcome {
  readonly status: number;
  readonly error?: ErrorReply;
  readonly _seq_no?: number;
  readonly _primary_term?: number;
}

/** Where changes go. */
export interface BulkTarget {
  readonly client: Client;
  readonly index: string;
  /** The documents with these ids, as they are now. */
  get(ids: readonly string[]): Promise<Map<string, Hit>>;
}

/** How often a request is sent before its answer is given up for lost. */
const MOST_SENDINGS = 3;
/** At three bytes a character, this stays below the 10 MB that small hosted clusters take in a request. */
const MOST_CHARACTERS = 3_000_000;
/** How long an item waits for a shard that is unavailable. The default is longer than the client waits. */
const SHARD_TIMEOUT = '10s';

function linesOf({ id, before, after }: Change): string {
  const target = { _id: id, if_seq_no: before?._seq_no, if_primary_term: before?._primary_term };
  const action = JSON.stringify({ [after ? (before ? 'index' : 'create') : 'delete']: target });
  return after ? `${action}\n${JSON.stringify(after)}\n` : `${action}\n`;
}

/** The change that takes back one that was made. */
export function inverseOf({ id, before, after }: Change, { _seq_no, _primary_term }: Outcome): Change {
  return { id, before: after && { _id: id, _source: after, _seq_no, _primary_term }, after: before?._source };
}

/** A request that was sent again is refused wherever the first was applied. This turns those outcomes into successes. */
async function recognise(
  target: BulkTarget,
  changes: readonly Change[],
  outcomes: Outcome[],
): Promise<Outcome[]> {
  const hits = await target.get(changes.filter((_, i) => outcomes[i].error).map(({ id }) => id));
  return changes.map(({ id, after }, i) => {
    const hit = hits.get(id);
    if (!outcomes[i].error || JSON.stringify(hit?._source) !== JSON.stringify(after)) return outcomes[i];
    return { status: 200, _seq_no: hit?._seq_no, _primary_term: hit?._primary_term };
  });
}

/** One request. If its answer is lost it is sent again, which is safe as each change applies to one version only. */
async function post(
  target: BulkTarget,
  changes: readonly Change[],
  body: string,
  refresh: boolean,
): Promise<Outcome[]> {
  const { client, index } = target;
  for (let sending = 1; ; sending++) {
    try {
      // The client's own retries would hide that a request was sent twice.
      const { items } = await send<{ items: Record<string, Outcome>[] }>('confirm a write', () =>
        client.bulk({ index, refresh, timeout: SHARD_TIMEOUT, body: body as never }, { maxRetries: 0 }),
      );
      const outcomes = items.map((item) => Object.values(item)[0]);
      return sending === 1 ? outcomes : await recognise(target, changes, outcomes);
    } catch (cause) {
      if (sending === 1 && !isUnanswered(cause)) throw cause;
      if (sending === MOST_SENDINGS)
        fail('BACKEND_FAILED', `${messageOf(cause)} The write may remain, in part or whole.`, { cause });
      await backOff(sending);
    }
  }
}

/**
 * Sends changes in requests of bounded size, one at a time, and hands `hear` the outcome of each. Items that an
 * overloaded node turns away are sent again. With `refresh`, searches see the changes by the time that it resolves.
 */
export async function sendBulk<C extends Change>(
  target: BulkTarget,
  changes: readonly C[],
  refresh: boolean,
  hear: (change: C, outcome: Outcome) => void,
): Promise<void> {
  for (let attempt = 0; changes.length > 0; attempt++) {
    const turnedAway: [C, Outcome][] = [];
    for (let next = 0; next < changes.length;) {
      const first = next;
      let body = '';
      while (next < changes.length && body.length < MOST_CHARACTERS) body += linesOf(changes[next++]);
      const outcomes = await post(target, changes.slice(first, next), body, refresh);
      outcomes.forEach((outcome, i) => {
        if (outcome.status === TOO_MANY_REQUESTS) turnedAway.push([changes[first + i], outcome]);
        else hear(changes[first + i], outcome);
      });
    }
    if (turnedAway.length > 0 && !(await backOff(attempt)))
      return turnedAway.forEach(([change, outcome]) => hear(change, outcome));
    changes = turnedAway.map(([change]) => change);
  }
}
