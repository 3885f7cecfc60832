import { DELETIONS_KEPT } from './key-space.js';

/** `Storage.swap` as a server script. It stores what it is given, and knows nothing of the protocol. */
export const SWAP_SCRIPT: string = `
local entry, referrers, dirtyKeys, floor, changes, deletions = unpack(KEYS)
local key, expected, stamp, head, dirty, startsAt, endsAt, channel, bucket, isDeletion, slotCount = unpack(ARGV, 1, 11)
local firstMember = 12 + 2 * slotCount
local function overFloor(number) return tonumber(number) - (redis.call('GET', floor) or 0) end

local found, ended = unpack(redis.call('HMGET', entry, 'stamp', 'ended'))
-- The client sends a command again if the connection drops before the reply.
if found == stamp or ended == stamp then return 1 end
if (found or '') ~= expected or (startsAt ~= '' and overFloor(startsAt) < 0) then return 0 end

if ended then redis.call('DEL', entry) end
redis.call('HSET', entry, 'stamp', stamp, 'head', head)
for i = 12, firstMember - 1, 2 do
  if ARGV[i + 1] == '' then redis.call('HDEL', entry, ARGV[i])
  else redis.call('HSET', entry, ARGV[i], ARGV[i + 1]) end
end
for i = firstMember, #ARGV, 2 do
  redis.call(ARGV[i] == '1' and 'SADD' or 'SREM', referrers, ARGV[i + 1])
end
if #ARGV > firstMember then redis.call('HSET', entry, 'links', redis.call('SCARD', referrers)) end
if dirty ~= '' then redis.call(dirty == '1' and 'SADD' or 'SREM', dirtyKeys, key) end

if endsAt ~= '' and redis.call('EXISTS', referrers) == 0 then
  if overFloor(endsAt) > 0 then redis.call('SET', floor, endsAt) end
  redis.call('DEL', entry)
  redis.call('HSET', entry, 'ended', stamp)
  redis.call('EXPIRE', entry, 60)
end

if channel ~= '' then
  local function latest(list) return redis.call('ZREVRANGE', list, 0, 0, 'WITHSCORES')[2] or 0 end
  -- The clock keeps positions rising even if a failover has lost the latest ones.
  local time = redis.call('TIME')
  local position = math.max(latest(changes) + 1, latest(deletions) + 1, time[1] * 1000000 + time[2])
  redis.call('ZADD', isDeletion == '1' and deletions or changes, string.format('%.0f', position), key)
  if isDeletion == '1' then
    redis.call('ZREM', changes, key)
    redis.call('ZREMRANGEBYRANK', deletions, 0, -${DELETIONS_KEPT + 1})
  end
  redis.pcall('PUBLISH', channel, bucket)
end
return 1
`;
