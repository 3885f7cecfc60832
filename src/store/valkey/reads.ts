import type { Entry } from '../backend.js';
import { waves } from '../concurrency.js';
import type { Head } from '../head.js';
import { TextEntry, TextHead } from '../text-format.js';
import type { Connection } from './connection.js';
import type { KeySpace } from './key-space.js';
import { byLane, laneOf } from './lanes.js';

/** An entry is a hash of these and a field per slot, so that changing one copy moves no others. */
const OWN_FIELDS = ['stamp', 'links', 'head'];

/** From this many keys on, one script is faster than a command for each. */
const MANY = 4;
/** The server does nothing else while a script runs. */
const MOST = 1024;

const HEADS_SCRIPT = `
local heads = {}
for i, key in ipairs(KEYS) do heads[i] = redis.call('HGET', key, 'head') or '' end
return heads`;

/** ARGV has, for each key, a count and that many fields. */
const FIELDS_SCRIPT = `
local replies, at = {}, 1
for i, key in ipairs(KEYS) do
  replies[i] = redis.call('HMGET', key, unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
return replies`;

interface PartialRead {
  readonly key: string;
  readonly fields: readonly string[];
}

type Reply = (string | null)[];

export class Reads {
  private readonly connection: Connection;
  private readonly space: KeySpace;
  private readonly readFields: (read: PartialRead) => Promise<Reply>;

  constructor(connection: Connection, space: KeySpace) {
    this.connection = connection;
    this.space = space;
    this.readFields = byLane(connection, (reads: PartialRead[]) => this.fieldsInLane(reads));
  }

  async entry(key: string, only: readonly string[] | undefined): Promise<Entry | undefined> {
    const found = new Map<string, string>();
    // Lua unpacks only a few thousand values.
    if (only && only.length <= MOST) {
      const fields = OWN_FIELDS.concat(only);
      (await this.readFields({ key, fields })).forEach((value, i) => value && found.set(fields[i], value));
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
    const lanes: number[][] = [];
    keys.forEach((key, i) => (lanes[laneOf(this.connection, key)] ??= []).push(i));
    const heads = new Array<Head | undefined>(keys.length);
    const read = async (places: number[]): Promise<void> => {
      const texts = await this.headsInLane(places.map((i) => this.space.entry(keys[i])));
      texts.forEach((text, i) => (heads[places[i]] = text ? new TextHead(text) : undefined));
    };
    await Promise.all(lanes.flatMap((lane) => Array.from(waves(lane, MOST), read)));
    return heads;
  }

  private headsInLane(names: string[]): Promise<Reply> {
    if (names.length < MANY) return Promise.all(names.map((name) => this.connection.hget(name, 'head')));
    return this.connection.eval(HEADS_SCRIPT, names.length, names as never) as Promise<Reply>;
  }

  private fieldsInLane(reads: readonly PartialRead[]): Promise<Reply[]> {
    const names = reads.map(({ key }) => this.space.entry(key));
    if (names.length < MANY)
      return Promise.all(names.map((name, i) => this.connection.hmget(name, reads[i].fields as never)));
    const args: (string | number)[] = names;
    for (const { fields } of reads) args.push(fields.length, ...fields);
    return this.connection.eval(FIELDS_SCRIPT, reads.length, args as never) as Promise<Reply[]>;
  }
}
