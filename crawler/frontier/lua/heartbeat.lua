#!lua flags=no-cluster,allow-oom
-- A worker's heartbeat: extends the leases that it still holds.
-- In:  job, run, worker, about and options (both JSON), tokens, lease_ms.
-- Out: the tokens that are no longer leased.
-- On replay: the same. When memory is full: runs.

for _, worker in ipairs(redis.call('ZRANGE', presence_key(), 0, now, 'BYSCORE', 'LIMIT', 0, 100)) do
  redis.call('ZREM', presence_key(), worker)
  redis.call('HDEL', workers_key(), worker)
end
redis.call('ZADD', presence_key(), now + input.lease_ms, input.worker)
local about = cjson.decode(input.about)
about.seen = now
redis.call('HSET', workers_key(), input.worker, cjson.encode(about))

if input.options then redis.call('HSETNX', worker_options_key(), input.worker, input.options) end

local lost = {}
for _, token in ipairs(input.tokens) do
  if redis.call('ZSCORE', deadlines_key(), token) then
    redis.call('ZADD', deadlines_key(), now + input.lease_ms, token)
  else
    lost[#lost + 1] = token
  end
end
return lost
