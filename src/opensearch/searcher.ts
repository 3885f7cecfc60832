import type { Client } from '@opensearch-project/opensearch';
import type { Hit } from './documents.js';
import { backOff, type ErrorReply, replyError, send, TOO_MANY_REQUESTS } from './errors.js';

export interface Found {
  readonly hits: { readonly total: { readonly value: number }; readonly hits: Hit[] };
  readonly aggregations: Record<string, any>;
}

interface Reply extends Found {
  readonly status?: number;
  readonly error?: ErrorReply;
  readonly timed_out: boolean;
  readonly _shards: { total: number; successful: number; failures?: { reason: ErrorReply }[] };
}

export type Search = (body: object) => Promise<Found>;

/** How long a point in time lasts between two pages. */
const KEEP_ALIVE = '2m';

/** By default a search that misses a shard succeeds, with the rows of the others. */
const WHOLE = { allow_partial_search_results: false } as const;

function checked(reply: Reply): Found {
  const { error, timed_out: isLate, _shards: shards } = reply;
  if (error) throw replyError('search', error);
  if (!isLate && shards.successful === shards.total) return reply;
  const reason = isLate ? 'it timed out' : `${shards.successful} of ${shards.total} shards answered`;
  throw replyError('search', { reason, caused_by: shards.failures?.[0].reason });
}

/** Searches one index. An answer is whole, or it is an error. */
export class Searcher {
  private readonly client: Client;
  private readonly index: string;
  private waiting: { lines: Map<string, number>; replies: Promise<Reply[]> } | undefined;

  constructor(client: Client, index: string) {
    this.client = client;
    this.index = index;
  }

  /** Searches that are asked for together go in one request, and equal ones go once. */
  readonly search: Search = async (body) => {
    const line = JSON.stringify(body);
    for (let attempt = 0; ; attempt++) {
      const { lines, replies } = (this.waiting ??= this.gather());
      const position = lines.get(line) ?? lines.set(line, lines.size).size - 1;
      const reply = (await replies)[position];
      if (reply.status !== TOO_MANY_REQUESTS || !(await backOff(attempt))) return checked(reply);
    }
  };

  /** How many rows match. It may stop once it has counted `enough`; left to itself, OpenSearch stops at 10,000. */
  async count(query: object, enough: number = Infinity): Promise<number> {
    const tracked = enough < 2 ** 31 ? enough : true;
    return (await this.search({ size: 0, track_total_hits: tracked, query })).hits.total.value;
  }

  /** Lets `work` search the index as it is at one time, whatever is written meanwhile. */
  async inSnapshot<T>(work: (search: Search) => Promise<T>): Promise<T> {
    const { client, index } = this;
    const { pit_id: id } = await send<{ pit_id: string }>('open a point in time', () =>
      client.createPit({ index: [index], keep_alive: KEEP_ALIVE, allow_partial_pit_creation: false }),
    );
    try {
      return await work(async (page) => {
        const body = { ...page, pit: { id, keep_alive: KEEP_ALIVE } };
        return checked(await send<Reply>('search', () => client.search({ ...WHOLE, body })));
      });
    } finally {
      // One that cannot be closed expires.
      await client.deletePit({ body: { pit_id: [id] } }).catch(() => {});
    }
  }

  private gather(): NonNullable<Searcher['waiting']> {
    const { client, index } = this;
    const lines = new Map<string, number>();
    const ask = async (): Promise<Reply[]> => {
      // A tick comes after all the promise callbacks that are due, so every read of a round gets its turn first.
      await new Promise((resolve) => process.nextTick(resolve));
      this.waiting = undefined;
      const body = [...lines.keys()].flatMap((line) => [WHOLE, line]) as never;
      return (await send<{ responses: Reply[] }>('search', () => client.msearch({ index, body }))).responses;
    };
    return { lines, replies: ask() };
  }
}
