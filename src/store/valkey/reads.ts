import type { Entry } from '../backend.js';
import { waves } from '../concurrency.js';
import type { Head } from '../head.js';
import { TextEntry, TextHead } from '../text-format.js';
import type { Connection } from './connection.js';
import { bucketOf, type KeySpace } from './key-space.js';
import { byLane, laneCount } from './lanes.js';
import { script } from './script.js';

/** An entry is a hash of these and a field per slot, so that changing one copy moves no others. */
const OWN_FIELDS = ['stamp', 'links', 'head'];

/** From this many keys in a lane on, one script is faster than a command for each. */
const MANY = 4;
/** The server does nothing else while a script runs. */
const MOST = 1024;

const readHeads = script<Reply>(`
local heads = {}
for i, key in ipairs(KEYS) do heads[i] = redis.call('HGET', key, 'head') or '' end
return heads`);

/** ARGV has, for each key, a count and that many fields. */
const readFields = script<Reply[]>(`
local replies, at = {}, 1
for i, key in ipairs(KEYS) do
  replies[i] = redis.call('HMGET', key, unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
return replies`);

interface PartialRead {
  readonly key: string;
  readonly fields: readonly string[];
}

type Reply = (string | null)[];

export class Reads {
  private readonly connection: Connection;
  private readonly space: KeySpace;
  private readonly readPart: (read: PartialRead) => Promise<Reply>;

  constructor(connection: Connection, space: KeySpace) {
    this.connection = connection;
    this.space = space;
    this.readPart = byLane(connection, (reads: PartialRead[]) => this.fieldsInLane(reads));
  }

  async entry(key: string, only: readonly string[] | undefined): Promise<Entry | undefined> {
    const found = new Map<string, string>();
    // Lua unpacks only a few thousand values.
    if (only && only.length <= MOST) {
      const fields = OWN_FIELDS.concat(only);
      (await this.readPart({ key, fields })).forEach((value, i) => value && found.set(fields[i], value));
    } else {
      // `hgetall` would first build an object of the fields, which is slow. A client with `replyMapping` does so anyway.
      const reply = (await this.connection.call('HGETALL', this.space.entry(key))) as
        | string[]
        | Record<string, string>;
      const pairs = Array.isArray(reply) ? reply : Object.entries(reply).flat();
      for (let i = 0; i < pairs.length; i += 2) found.set(pairs[i], pairs[i + 1]);
    }
    const [stamp, links, head] = OWN_FIELDS.map((field) => found.get(field));
    for (const field of OWN_FIELDS) found.delete(field);
    return stamp ? new TextEntry(stamp, Number(links ?? 0), head!, found) : undefined;
  }

  async heads(keys: readonly string[]): Promise<(Head | undefined)[]> {
    const texts = await (keys.length < MANY * laneCount(this.connection)
      ? Promise.all(keys.map((key) => this.connection.hget(this.space.entry(key), 'head')))
      : this.manyHeads(keys));
    return texts.map((text) => (text ? new TextHead(text) : undefined));
  }

  private async manyHeads(keys: readonly string[]): Promise<Reply> {
    const lanes = Array.from({ length: laneCount(this.connection) }, (): number[] => []);
    keys.forEach((key, i) => lanes[bucketOf(key) % lanes.length].push(i));
    const texts: Reply = new Array(keys.length);
    const read = async (places: number[]): Promise<void> => {
      const names = places.map((i) => this.space.entry(keys[i]));
      const reply = await readHeads(this.connection, names.length, names);
      reply.forEach((text, i) => (texts[places[i]] = text));
    };
    await Promise.all(lanes.flatMap((lane) => Array.from(waves(lane, MOST), read)));
    return texts;
  }

  private fieldsInLane(reads: readonly PartialRead[]): Promise<Reply[]> {
    const names = reads.map(({ key }) => this.space.entry(key));
    if (names.length < MANY)
      return Promise.all(names.map((name, i) => this.connection.hmget(name, reads[i].fields as never)));
    const args: (string | number)[] = names;
    for (const { fields } of reads) args.push(fields.length, ...fields);
    return readFields(this.connection, reads.length, args);
  }
}
