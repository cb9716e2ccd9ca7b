-- The queue and its counts. A page is {stage, priority, host, body, deaths, group}. In a lane it is
-- only one digit for `deaths`, the digits of a group other than 0, and its body, which starts with no digit.
-- The lane's key says the rest.
--use hashes
local SKIPS_NAMED = 20
local changes = {}

local function count(stage, outcome, change)
  local field = stage .. ':' .. outcome
  changes[field] = (changes[field] or 0) + change
end

local function save_counts()
  for field, change in pairs(changes) do redis.call('HINCRBY', counts_key(), field, change) end
  changes = {}
end

-- For each stage: its counts by outcome, and `open`, the pages that have not ended.
local function stage_counts()
  save_counts()
  local stages, weights = {}, { found = 1, done = -1, failed = -1, skipped = -1 }
  for field, pages in pairs(numbers(counts_key())) do
    local stage, outcome = string.match(field, '^(.*):([^:]*)$')
    stages[stage] = stages[stage] or { open = 0 }
    stages[stage][outcome] = pages
    stages[stage].open = stages[stage].open + pages * (weights[outcome] or 0)
  end
  return stages
end

-- `push` is RPUSH for the back of the lane, or LPUSH for its front.
local function enqueue(page, push)
  local lane = queue_key(page.stage, page.priority, page.host)
  local group = (page.group or 0) > 0 and page.group or ''
  if redis.call(push, lane, (page.deaths or 0) .. group .. page.body) == 1 then
    redis.call('ZADD', lanes_key(page.stage, page.priority), now, page.host)
    redis.call('ZADD', levels_key(page.stage), page.priority, page.priority)
  end
end

local function fail(page, reason)
  page.reason = reason
  redis.call('RPUSH', failed_key(), cmsgpack.pack(page))
  count(page.stage, 'failed', 1)
end

-- `others` more pages are skipped with it, and only counted.
local function skip(page, reason, others)
  others = others or 0
  if redis.call('HINCRBY', skip_counts_key(), reason, 1 + others) - others <= SKIPS_NAMED then
    page.reason = reason
    redis.call('RPUSH', skipped_key(), cmsgpack.pack(page))
  end
  redis.call('SADD', skip_kinds_key(), page.stage .. ':' .. reason)
  count(page.stage, 'skipped', 1 + others)
end

-- Ends a lease and returns its page, or nothing if the lease has already ended.
local function end_lease(token)
  local packed = redis.call('HGET', leases_key(), token)
  if not packed then return nil end
  redis.call('HDEL', leases_key(), token)
  redis.call('ZREM', deadlines_key(), token)
  local page = cmsgpack.unpack(packed)
  count(page.stage, 'leased', -1)
  return page
end
