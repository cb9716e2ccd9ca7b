#!lua flags=no-cluster,allow-oom
-- Records what a worker has found out about a host, and says how the host stands.
-- In:  job, run, host, and at most one of: canary (a page that it has served well), up (true), stop (a cause),
--      down: {cause, answer (what its bad pages are like), patience_ms, last_words (the cause of giving up)}.
-- Out: JSON: {health, canary, latest (the canary of whichever host has last served one)}.
-- On replay: the same. When memory is full: runs.
--use health

-- Time between two probes counts only up to this, since we were then asleep or stopped, and not waiting.
local LONGEST_STEP = 300000
local ANY_HOST = ''

local state = redis.call('HMGET', job_key(), 'state', 'run')
if state[1] ~= 'running' or tonumber(state[2]) ~= run then return '{}' end

local health = health_of(input.host)
if input.canary then
  local canary = cjson.encode(input.canary)
  redis.call('HSET', canaries_key(), input.host, canary, ANY_HOST, canary)
elseif input.stop then
  stop_host(input.host, input.stop)
elseif input.up and health.state == 'down' then
  redis.call('HDEL', health_key(), input.host)
elseif input.down and health.state ~= 'stopped' then
  health.down_ms = (health.down_ms or 0) + math.min(now - (health.probed_at or now), LONGEST_STEP)
  health.state, health.cause, health.answer = 'down', input.down.cause, input.down.answer
  health.probed_at, health.patience_ms = now, input.down.patience_ms
  plan_probe(health)
  save_health(input.host, health)
  if health.down_ms >= health.patience_ms then stop_host(input.host, input.down.last_words) end
end

local canaries = redis.call('HMGET', canaries_key(), input.host, ANY_HOST)
return cjson.encode({
  health = health_of(input.host),
  canary = canaries[1] and cjson.decode(canaries[1]) or nil,
  latest = canaries[2] and cjson.decode(canaries[2]) or nil,
})
