-- Leaves the facts of a run's end for the writer, in the same step that ends the run. They outlive
-- the run's own keys, so a writer of a later run stores them if this run's writer dies first.
--use hashes
--use groups
local ENDINGS_KEPT = 100
local FAILURES_SAMPLED = 1000

local function group_facts()
  local facts = {}
  for id = 0, (tonumber(redis.call('HGET', job_key(), 'groups')) or 0) - 1 do
    local group, scope = group_of(id), {}
    for field, value in pairs(group) do
      local stage = string.match(field, '^scope:(.*)')
      if stage then scope[stage] = tonumber(value) end
    end
    facts[#facts + 1] = { id = id, query = cjson.decode(group.options or '{}').query or '', scope = scope }
  end
  return facts
end

local function failed_hosts()
  local pages = {}
  for _, packed in ipairs(redis.call('LRANGE', failed_key(), 0, FAILURES_SAMPLED - 1)) do
    local host = cmsgpack.unpack(packed).host
    pages[host] = (pages[host] or 0) + 1
  end
  return pages
end

local function ending_facts(state)
  local stored = redis.call('HMGET', job_key(), 'store_id', 'option:query')
  local failed = redis.call('LINDEX', failed_key(), 0)
  return cjson.encode({
    run = run,
    at = now,
    state = state,
    store_id = stored[1] or '',
    query = stored[2] or '',
    entry = group_of(0).entry or '',
    failure = failed and cmsgpack.unpack(failed).reason or '',
    failed_hosts = failed_hosts(),
    scope = numbers(scope_key()),
    groups = group_facts(),
    counts = numbers(counts_key()),
    tally = numbers(tally_key()),
    skips = redis.call('SMEMBERS', skip_kinds_key()),
    dead_seeders = redis.call('ZCARD', seeders_key()),
    rejected = redis.call('LLEN', rejected_key()),
  })
end

local function leave_ending(state)
  if redis.call('HEXISTS', job_key(), 'store_id') == 0 then return end
  redis.call('RPUSH', endings_key(), ending_facts(state))
  redis.call('LTRIM', endings_key(), -ENDINGS_KEPT, -1)
end
