/** `Storage.swap` as a server script. It stores what it is given, and knows nothing of the protocol. */
export const SWAP_SCRIPT = `
local entry, referrers, dirtyKeys, changes = unpack(KEYS)
local key, expected, stamp, head, dirty, channel, bucket, slotCount = unpack(ARGV, 1, 8)
local firstMember = 9 + 2 * slotCount

local found = redis.call('HGET', entry, 'stamp') or ''
-- The client sends a command again if the connection drops before the reply.
if found == stamp then return 1 end
if found ~= expected then return 0 end

redis.call('HSET', entry, 'stamp', stamp, 'head', head)
for i = 9, firstMember - 1, 2 do
  if ARGV[i + 1] == '' then redis.call('HDEL', entry, ARGV[i])
  else redis.call('HSET', entry, ARGV[i], ARGV[i + 1]) end
end
for i = firstMember, #ARGV, 2 do
  redis.call(ARGV[i] == '1' and 'SADD' or 'SREM', referrers, ARGV[i + 1])
end
if #ARGV > firstMember then redis.call('HSET', entry, 'links', redis.call('SCARD', referrers)) end
if dirty ~= '' then redis.call(dirty == '1' and 'SADD' or 'SREM', dirtyKeys, key) end

if channel ~= '' then
  -- The clock keeps positions rising even if a failover has lost the latest ones.
  local time = redis.call('TIME')
  local last = redis.call('ZREVRANGE', changes, 0, 0, 'WITHSCORES')[2] or 0
  local position = math.max(last + 1, time[1] * 1000000 + time[2])
  redis.call('ZADD', changes, string.format('%.0f', position), key)
  redis.pcall('PUBLISH', channel, bucket)
end
return 1
`;
