#!lua flags=no-cluster
-- Leases pages to a worker, after taking back expired leases and waking delayed and parked pages.
-- In:  job, prefix (random, for the tokens), stages (in order of preference), start_stage, upstream, wanted, lease_ms,
--      idle (the worker holds nothing), waiting (host -> its pages not yet fetched), host_cap,
--      max_backlog.
-- Out: {run, {token, stage, priority, host, body, alone, group}...}
-- On replay: leases others; the first lot expires. When memory is full: refused, which pauses the crawl.
--use queue
--use parked
--use migration
--use health

-- Poison pages: one that this many workers died holding runs alone, so the next deaths are its own doing.
local SUSPECT_AT, POISON_AT = 2, 4
-- A worker takes no more pages of a slow host than the host allows in this time.
local LOOKAHEAD_MS = 2000
local RECHECK_MS = 250 -- how soon the lane of a host that is down is looked at again
local STEP = 200 -- bounds each loop, so that no call blocks Redis for long

local state = redis.call('HMGET', job_key(), 'state', 'run', 'paused', 'format', 'store_trouble')
if state[1] ~= 'running' or state[3] == '1' or tonumber(state[4]) > FORMAT then return { 0 } end
run = tonumber(state[2])
migrate()
if redis.call('XLEN', records_key()) >= (state[5] and 1 or input.max_backlog) then return { run } end

local function take_back_expired()
  for _, token in ipairs(redis.call('ZRANGE', deadlines_key(), 0, now, 'BYSCORE', 'LIMIT', 0, STEP)) do
    local page = end_lease(token)
    page.deaths = page.deaths + 1
    if page.deaths >= POISON_AT then
      fail(page, 'the worker died or hung each time that it had this page')
    elseif page.deaths >= SUSPECT_AT then
      redis.call('RPUSH', suspects_key(page.stage), cmsgpack.pack(page))
    else
      enqueue(page, 'LPUSH')
    end
  end
end

local function wake_delayed()
  for _, packed in ipairs(redis.call('ZRANGE', delayed_key(), 0, now, 'BYSCORE', 'LIMIT', 0, STEP)) do
    local page = cmsgpack.unpack(packed)
    redis.call('ZREM', delayed_key(), packed)
    count(page.stage, 'delayed', -1)
    enqueue(page, 'LPUSH')
  end
end

local leases, wanted, lanes_left = { run }, input.wanted, STEP + input.wanted
local prefix = input.prefix .. ':' .. redis.call('HINCRBY', job_key(), 'claims', 1) .. ':'

local function lease(page, alone)
  local token = prefix .. #leases
  redis.call('HSET', leases_key(), token, cmsgpack.pack(page))
  redis.call('ZADD', deadlines_key(), now + input.lease_ms, token)
  count(page.stage, 'leased', 1)
  leases[#leases + 1] = { token, page.stage, page.priority, page.host, page.body, alone, page.group or 0 }
  wanted = wanted - 1
end

local function lease_suspect()
  for _, stage in ipairs(input.stages) do
    local packed = redis.call('LPOP', suspects_key(stage))
    if packed then
      lease(cmsgpack.unpack(packed), 1)
      wanted = 0
      return
    end
  end
end

-- Takes up to `share` pages from one lane, and sends the lane to the back.
local function lease_from_lane(stage, priority, host, share)
  local pace = redis.call('HMGET', pace_key(host), 'paused_until', 'gap')
  local turn = math.max(now, tonumber(pace[1]) or 0)
  local cap = math.min(input.host_cap, math.ceil(LOOKAHEAD_MS / math.max(1, tonumber(pace[2]) or 0)))
  local health = health_of(host)
  if health.state == 'down' then
    -- One page is enough to bring about the probe.
    turn, cap = math.max(turn, math.min(health.probe_at, now + RECHECK_MS)), 1
  elseif health.state == 'stopped' then
    turn, cap = now, input.host_cap
  end
  local waiting = input.waiting[host] or 0
  local room, lane = math.min(share, wanted, cap - waiting), queue_key(stage, priority, host)
  if turn == now and room > 0 then
    local entries = redis.call('LPOP', lane, room) or {}
    for _, entry in ipairs(entries) do
      local deaths, group, body = string.match(entry, '^(%d)(%d*)(.*)')
      local page = { stage = stage, priority = priority, host = host, body = body }
      page.deaths, page.group = tonumber(deaths), tonumber(group)
      lease(page, 0)
    end
    input.waiting[host] = waiting + #entries
  end
  if redis.call('EXISTS', lane) == 1 then
    redis.call('ZADD', lanes_key(stage, priority), turn, host)
  else
    redis.call('ZREM', lanes_key(stage, priority), host)
  end
end

local function lease_from_level(stage, priority)
  local lanes = lanes_key(stage, priority)
  repeat
    local before = wanted
    local hosts = redis.call('ZRANGE', lanes, 0, now, 'BYSCORE', 'LIMIT', 0, wanted + 16)
    for _, host in ipairs(hosts) do
      if wanted == 0 then break end
      lease_from_lane(stage, priority, host, math.ceil(before / #hosts))
      lanes_left = lanes_left - 1
    end
  until wanted == before or wanted == 0 or lanes_left <= 0
  if redis.call('EXISTS', lanes) == 0 then redis.call('ZREM', levels_key(stage), priority) end
end

take_back_expired()
wake_delayed()
release_parked(input.stages, input.start_stage, input.upstream or {}, STEP)
if input.idle then lease_suspect() end
for _, stage in ipairs(input.stages) do
  for _, priority in ipairs(redis.call('ZRANGE', levels_key(stage), 0, STEP, 'REV')) do
    if wanted == 0 or lanes_left <= 0 then break end
    lease_from_level(stage, tonumber(priority))
  end
end
save_counts()
return leases
