-- How a newly found page enters the run: once, and only within its group's page limit.
--use queue
--use seen
--use parked
--use groups
local CUT_SHORT = 'cut short by max_pages'
local budgets = {}

local function any_new(fingerprints, group, stage)
  local new = false
  for _, fingerprint in ipairs(fingerprints) do new = see(namespaced(fingerprint, group, stage)) or new end
  return new
end

-- Counts a page against the group's max_pages, or else against the run's. Says whether it fits.
local function admit(group)
  local key = group.max_pages and group_key(group.id) or job_key()
  if not budgets[key] then
    local stored = redis.call('HMGET', key, 'admitted', 'option:max_pages')
    budgets[key] = { used = tonumber(stored[1]) or 0, limit = tonumber(group.max_pages or stored[2]) or math.huge }
  end
  local budget = budgets[key]
  if budget.used >= budget.limit then return false end
  budget.used = budget.used + 1
  return true
end

-- `found` is a QueueEntry of entries.py: {stage, priority, host, body, fingerprint, news, distance, last}.
local function page_of(found, group)
  return { stage = found[1], priority = found[2], host = found[3], body = found[4], group = group.id }
end

-- Says whether the page was new. A `deferred` one counts like any other, but waits with the parked pages.
local function offer(found, group, deferred)
  local page = page_of(found, group)
  if found[6] and not any_new(found[6], group, page.stage) then return false end
  local fingerprint = namespaced(found[5], group, page.stage)
  if found[8] then return park(page, fingerprint) end
  if fingerprint ~= '' and not see_nearer(fingerprint, found[7] or 0) then return false end
  local fits = admit(group)
  if fits and deferred then return park(page, '') end
  count(page.stage, 'found', 1)
  if fits then enqueue(page, 'RPUSH') else skip(page, CUT_SHORT) end
  return true
end

-- `hosts` are those of start pages, with their ports.
local function name_hosts(hosts, group)
  for _, host in ipairs(hosts) do
    local name = string.match(host, '^%[(.*)%]') or string.match(host, '^[^:]*')
    redis.call('SADD', named_hosts_key(), string.lower(name))
    redis.call('HSET', start_hosts_key(), host, group.id)
  end
end

local function save_offers()
  for key, budget in pairs(budgets) do redis.call('HSET', key, 'admitted', budget.used) end
  save_seen()
  save_counts()
end
