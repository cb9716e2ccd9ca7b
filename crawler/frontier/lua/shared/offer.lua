-- How a newly found page enters the run: once, and only within the run's page limit.
--use queue
--use seen
--use parked
local limit, admitted

local function any_new(fingerprints)
  local new = false
  for _, fingerprint in ipairs(fingerprints) do new = see(fingerprint) or new end
  return new
end

-- `found` is a QueueEntry of entries.py: {stage, priority, host, body, fingerprint, news, distance, last}.
local function page_of(found)
  return { stage = found[1], priority = found[2], host = found[3], body = found[4] }
end

local function offer(found)
  if found[6] and not any_new(found[6]) then return false end
  local page = page_of(found)
  if found[8] then return park(page, found[5]) end
  if found[5] ~= '' and not see_nearer(found[5], found[7] or 0) then return false end
  if not admitted then
    local budget = redis.call('HMGET', job_key(), 'option:max_pages', 'admitted')
    limit, admitted = tonumber(budget[1]) or math.huge, tonumber(budget[2])
  end
  count(page.stage, 'found', 1)
  if admitted < limit then
    admitted = admitted + 1
    enqueue(page, 'RPUSH')
  else
    skip(page, 'cut short by max_pages')
  end
  return true
end

-- `hosts` are those of start pages, with their ports.
local function name_hosts(hosts)
  for _, host in ipairs(hosts) do
    redis.call('SADD', named_hosts_key(), string.lower(string.match(host, '^%[(.*)%]') or string.match(host, '^[^:]*')))
    redis.call('SADD', start_hosts_key(), host)
  end
end

local function save_offers()
  if admitted then redis.call('HSET', job_key(), 'admitted', admitted) end
  save_seen()
  save_counts()
end
