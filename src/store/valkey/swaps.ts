import type { Swap } from '../backend.js';
import { encodeHead, encodeSlot, stamps } from '../text-format.js';
import type { Connection } from './connection.js';
import { bucketOf, type KeySpace } from './key-space.js';
import { byLane } from './lanes.js';
import { makeSwaps, type ScriptSwap } from './swap-script.js';

interface Request {
  readonly key: string;
  readonly swap: Swap;
}

/** The server does nothing else while a script runs, so a script gets 128 small swaps, or fewer large ones. */
function weigh({ swap }: Request): number {
  let length = swap.data.length;
  swap.slots?.forEach((slot) => (length += 1000 + (slot?.data.length ?? 0)));
  return 8 + length / 4000;
}

/** Gives the new stamp, or `undefined` if the entry is not as expected. */
export type Swapper = (request: Request) => Promise<string | undefined>;

export function swapper(connection: Connection, space: KeySpace): Swapper {
  const nextStamp = stamps();

  async function swapAll(requests: Request[]): Promise<(string | undefined)[]> {
    const names = new Map<string, number>();
    const declare = (name: string): number => names.get(name) ?? names.set(name, names.size + 1).size;
    const swaps = requests.map((request) => forScript(request, nextStamp(), space, declare));
    const args = [...names.keys(), ...swaps.map((swap) => JSON.stringify(swap))];
    const replies = await makeSwaps(connection, names.size, args);
    // With the client's option `stringNumbers`, the replies are text.
    return swaps.map(({ stamp }, i) => (Number(replies[i]) === 1 ? stamp : undefined));
  }

  return byLane(connection, swapAll, weigh);
}

function forScript(
  { key, swap }: Request,
  stamp: string,
  space: KeySpace,
  declare: (name: string) => number,
): ScriptSwap {
  const { slots, referrers, dirty, startsAt, endsAt, collection } = swap;
  const bucket = bucketOf(key);
  return {
    key,
    expected: swap.expected?.toString(),
    stamp,
    head: encodeHead(swap),
    slots: slots && Array.from(slots, ([target, slot]) => [target, slot ? encodeSlot(slot) : '']),
    members: referrers,
    isDirty: dirty,
    isDeletion: swap.isDeletion || undefined,
    startsAt: startsAt?.toString(),
    endsAt: endsAt?.toString(),
    channel: collection && space.channel(collection),
    bucket,
    entry: declare(space.entry(key)),
    referrers: referrers || endsAt !== undefined ? declare(space.referrers(key)) : undefined,
    dirtyKeys: dirty === undefined ? undefined : declare(space.dirty(bucket)),
    floor: (startsAt ?? endsAt) === undefined ? undefined : declare(space.floor(bucket)),
    changes: collection ? declare(space.changes(bucket, collection)) : undefined,
    deletions: collection ? declare(space.deletions(bucket, collection)) : undefined,
  };
}
