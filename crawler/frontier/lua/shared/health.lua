-- A host's health in a run. A healthy host has no record. Any other has {state, cause, ...}, where the
-- state is `down` (it is only probed) or `stopped` (it is asked no more). See host_health.py.
local SHORTEST_PROBE_GAP, LONGEST_PROBE_GAP = 1000, 30000
local PROBE_GAP_SHARE = 1 / 3 -- of the outage so far, which bounds how late its end is noticed

local function health_of(host)
  local stored = redis.call('HGET', health_key(), host)
  return stored and cjson.decode(stored) or {}
end

local function save_health(host, health)
  redis.call('HSET', health_key(), host, cjson.encode(health))
end

local function plan_probe(health)
  local gap = math.min(health.down_ms * PROBE_GAP_SHARE, LONGEST_PROBE_GAP, health.patience_ms - health.down_ms)
  health.probe_at = now + math.floor(math.max(gap, SHORTEST_PROBE_GAP))
end

local function stop_host(host, cause)
  if health_of(host).state ~= 'stopped' then save_health(host, { state = 'stopped', cause = cause }) end
end
