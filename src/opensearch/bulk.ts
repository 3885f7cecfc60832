import type { Client } from '@opensearch-project/opensearch';
import type { Hit, Source } from './documents.js';
import { backOff, type ErrorReply, send, TOO_MANY_REQUESTS } from './errors.js';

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

/**
 * Sends changes in requests of bounded size, one at a time, and hands `hear` the outcome of each. Items that an
 * overloaded node turns away are sent again. With `refresh`, searches see the changes by the time that it resolves.
 */
export async function sendBulk<C extends Change>(
  client: Client,
  target: { readonly index: string; readonly refresh: boolean },
  changes: readonly C[],
  hear: (change: C, outcome: Outcome) => void,
): Promise<void> {
  for (let attempt = 0; changes.length > 0; attempt++) {
    const turnedAway: [C, Outcome][] = [];
    for (let next = 0; next < changes.length;) {
      const first = next;
      let body = '';
      while (next < changes.length && body.length < MOST_CHARACTERS) body += linesOf(changes[next++]);
      // A request whose answer was lost may have been applied, so the client must not repeat it.
      const { items } = await send<{ items: Record<string, Outcome>[] }>('confirm a write', () =>
        client.bulk({ ...target, timeout: SHARD_TIMEOUT, body: body as never }, { maxRetries: 0 }),
      );
      items.forEach((item, i) => {
        const [outcome] = Object.values(item);
        if (outcome.status === TOO_MANY_REQUESTS) turnedAway.push([changes[first + i], outcome]);
        else hear(changes[first + i], outcome);
      });
    }
    if (turnedAway.length > 0 && !(await backOff(attempt)))
      return turnedAway.forEach(([change, outcome]) => hear(change, outcome));
    changes = turnedAway.map(([change]) => change);
  }
}
