import type { Entry } from '../backend.js';
import type { Connection } from './connection.js';
import { bucketOf, BUCKETS, type KeySpace } from './key-space.js';

/** An entry is a hash of these and a field per slot, so that changing one copy moves no others. */
const OWN_FIELDS = ['stamp', 'links', 'head'];

/** From this many keys on, a script for each bucket reads their heads faster than a command for each key. */
const MANY = 256;
const HEADS_SCRIPT = `
local heads = {}
for i, key in ipairs(KEYS) do heads[i] = redis.call('HGET', key, 'head') or '' end
return heads`;

export async function readEntry(
  connection: Connection,
  name: string,
  only: readonly string[] | undefined,
): Promise<Entry | undefined> {
  const slots = new Map<string, string>();
  if (only) {
    const fields = [...OWN_FIELDS, ...new Set(only)];
    (await connection.hmget(name, fields as never)).forEach(
      (value, i) => value && slots.set(fields[i], value),
    );
  } else {
    // `hgetall` would first build an object of the fields, which is slow. A client with `replyMapping` does so anyway.
    const reply = (await connection.call('HGETALL', name)) as string[] | Record<string, string>;
    const pairs = Array.isArray(reply) ? reply : Object.entries(reply).flat();
    for (let i = 0; i < pairs.length; i += 2) slots.set(pairs[i], pairs[i + 1]);
  }
  const [stamp, links, head] = OWN_FIELDS.map((field) => slots.get(field));
  for (const field of OWN_FIELDS) slots.delete(field);
  return stamp ? { stamp, links: Number(links ?? 0), head: head!, slots } : undefined;
}

export async function readHeads(
  connection: Connection,
  space: KeySpace,
  keys: readonly string[],
): Promise<(string | undefined)[]> {
  const read = (key: string): Promise<string | null> => connection.hget(space.entry(key), 'head');
  if (keys.length < MANY) return (await Promise.all(keys.map(read))).map((head) => head ?? undefined);

  const groups = BUCKETS.map((): number[] => []);
  keys.forEach((key, i) => groups[bucketOf(key)].push(i));
  const heads = new Array<string | undefined>(keys.length);
  const readGroup = async (group: number[]): Promise<void> => {
    const names = group.map((i) => space.entry(keys[i]));
    const replies = (await connection.eval(HEADS_SCRIPT, names.length, names as never)) as string[];
    group.forEach((i, place) => (heads[i] = replies[place] || undefined));
  };
  await Promise.all(groups.filter((group) => group.length > 0).map(readGroup));
  return heads;
}
