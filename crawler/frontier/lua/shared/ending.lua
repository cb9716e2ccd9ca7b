-- Leaves the facts of a run's end for the writer, in the same step that ends the run. They outlive
-- the run's own keys, so a writer of a later run stores them if this run's writer dies first.
--use hashes
local ENDINGS_KEPT = 100

local function leave_ending(state)
  local store = redis.call('HMGET', job_key(), 'store_id', 'store_run', 'option:query')
  if tonumber(store[2]) ~= run then return end
  redis.call('RPUSH', endings_key(), cjson.encode({
    run = run,
    at = now,
    state = state,
    store_id = store[1],
    query = store[3] or '',
    scope = numbers(scope_key()),
    counts = numbers(counts_key()),
    skips = redis.call('SMEMBERS', skip_kinds_key()),
    dead_seeders = redis.call('ZCARD', seeders_key()),
    rejected = redis.call('LLEN', rejected_key()),
  }))
  redis.call('LTRIM', endings_key(), -ENDINGS_KEPT, -1)
end
