import { DELETIONS_KEPT } from './key-space.js';
import { type Script, script } from './script.js';

/** One swap, as the script takes it in JSON. The server's keys are given by their place in `KEYS`. */
export interface ScriptSwap {
  readonly key: string;
  readonly expected: string | undefined;
  readonly stamp: string;
  readonly head: string;
  /** An empty slot is removed. */
  readonly slots: readonly (readonly [target: string, slot: string])[] | undefined;
  readonly members: readonly (readonly [member: string, isPresent: boolean])[] | undefined;
  readonly isDirty: boolean | undefined;
  readonly isDeletion: boolean | undefined;
  /** As text, since Lua prints large numbers inexactly. */
  readonly startsAt: string | undefined;
  readonly endsAt: string | undefined;
  readonly channel: string | undefined;
  readonly bucket: number;
  readonly entry: number;
  readonly referrers: number | undefined;
  readonly dirtyKeys: number | undefined;
  readonly floor: number | undefined;
  readonly changes: number | undefined;
  readonly deletions: number | undefined;
}

/** Makes the swap in each argument, and replies with 1 or 0 for each. It knows nothing of the protocol. */
export const makeSwaps: Script<unknown[]> = script(`
local function overFloor(swap, number) return number - (redis.call('GET', KEYS[swap.floor]) or 0) end
local function latest(list) return redis.call('ZREVRANGE', list, 0, 0, 'WITHSCORES')[2] or 0 end
local positions = {}

local function announce(swap)
  local changes, deletions = KEYS[swap.changes], KEYS[swap.deletions]
  local position = positions[changes]
  if not position then
    -- The clock keeps positions rising even if a failover has lost the latest ones.
    local time = redis.call('TIME')
    position = math.max(latest(changes), latest(deletions), time[1] * 1000000 + time[2])
    redis.pcall('PUBLISH', swap.channel, swap.bucket)
  end
  positions[changes] = position + 1
  redis.call('ZADD', swap.isDeletion and deletions or changes, string.format('%.0f', position + 1), swap.key)
  if swap.isDeletion then
    redis.call('ZREM', changes, swap.key)
    redis.call('ZREMRANGEBYRANK', deletions, 0, -${DELETIONS_KEPT + 1})
  end
end

local function make(swap)
  local entry, referrers = KEYS[swap.entry], KEYS[swap.referrers]
  local found, ended = unpack(redis.call('HMGET', entry, 'stamp', 'ended'))
  -- The client sends a command again if the connection drops before the reply.
  if found == swap.stamp or ended == swap.stamp then return 1 end
  if found ~= (swap.expected or false) or (swap.startsAt and overFloor(swap, swap.startsAt) < 0) then return 0 end

  if ended then redis.call('DEL', entry) end
  local fields = { 'stamp', swap.stamp, 'head', swap.head }
  if swap.members then
    for _, member in ipairs(swap.members) do redis.call(member[2] and 'SADD' or 'SREM', referrers, member[1]) end
    fields[5], fields[6] = 'links', redis.call('SCARD', referrers)
  end
  redis.call('HSET', entry, unpack(fields))
  for _, slot in ipairs(swap.slots or {}) do
    if slot[2] == '' then redis.call('HDEL', entry, slot[1]) else redis.call('HSET', entry, slot[1], slot[2]) end
  end
  if swap.dirtyKeys then redis.call(swap.isDirty and 'SADD' or 'SREM', KEYS[swap.dirtyKeys], swap.key) end

  if swap.endsAt and redis.call('EXISTS', referrers) == 0 then
    if overFloor(swap, swap.endsAt) > 0 then redis.call('SET', KEYS[swap.floor], swap.endsAt) end
    redis.call('DEL', entry)
    redis.call('HSET', entry, 'ended', swap.stamp)
    redis.call('EXPIRE', entry, 60)
  end
  if swap.channel then announce(swap) end
  return 1
end

local outcomes = {}
for i, text in ipairs(ARGV) do outcomes[i] = make(cjson.decode(text)) end
return outcomes`);
