#!lua flags=no-cluster
-- Stores pages in the cache's Redis, and drops the oldest ones beyond the size cap.
-- In:  entries: {digest, bytes ('' to delete)}, max_bytes.
-- Out: nothing. On replay: the same. When memory is full: refused, and the pages go uncached.

local total = tonumber(redis.call('HGET', cache_sizes_key(), 'total')) or 0

local function drop(digest)
  total = total - (tonumber(redis.call('HGET', cache_sizes_key(), digest)) or 0)
  redis.call('UNLINK', cache_entry_key(digest))
  redis.call('HDEL', cache_sizes_key(), digest)
  redis.call('ZREM', cache_ages_key(), digest)
end

for _, entry in ipairs(input.entries) do
  local digest, bytes = entry[1], entry[2]
  drop(digest)
  if bytes ~= '' then
    redis.call('SET', cache_entry_key(digest), bytes)
    redis.call('HSET', cache_sizes_key(), digest, #bytes)
    redis.call('ZADD', cache_ages_key(), now, digest)
    total = total + #bytes
  end
end
while total > input.max_bytes do
  local oldest = redis.call('ZRANGE', cache_ages_key(), 0, 0)[1]
  if oldest then drop(oldest) else total = 0 end
end
redis.call('HSET', cache_sizes_key(), 'total', total)
