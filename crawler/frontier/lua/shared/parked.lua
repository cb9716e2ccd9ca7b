-- Parked pages wait until the run has nothing else to do, and are then released in a wave.
--use queue
--use seen

-- A parked page enters the seen-set only at its release, so that it cannot displace an ordinary request.
local function park(page, fingerprint)
  if fingerprint ~= '' then
    if has_seen(fingerprint) or redis.call('SADD', parked_seen_key(), fingerprint) == 0 then return false end
    page.fingerprint = fingerprint
  end
  redis.call('RPUSH', parked_key(page.stage), cmsgpack.pack(page))
  count(page.stage, 'found', 1)
  count(page.stage, 'parked', 1)
  return true
end

-- Whether anything must come before the parked pages of `stage`. `upstream` is a set of stages.
-- A stage that no worker has served in this run holds up only the stages that it feeds, or else running
-- the stages one after another would never end.
local function must_stay_parked(stage, upstream)
  if redis.call('ZCOUNT', seeders_key(), now, '+inf') > 0 then return true end
  for other, pages in pairs(stage_counts()) do
    if upstream[other] and pages.open > 0 then return true end
    local counts = other == stage or redis.call('SISMEMBER', served_key(), other) == 1
    if counts and pages.open > (pages.parked or 0) then return true end
  end
  return false
end

-- Starts a wave if one is due, and queues up to `most` pages of it. The start stage has its wave first,
-- and then the others, from the least urgent.
local function release_parked(stages, start_stage, upstream_stages, most)
  local upstream, order = {}, { start_stage }
  for _, stage in ipairs(upstream_stages) do upstream[stage] = true end
  redis.call('SADD', served_key(), unpack(stages))
  for i = #stages, 1, -1 do
    if stages[i] ~= start_stage then order[#order + 1] = stages[i] end
  end
  for _, stage in ipairs(order) do
    local parked = redis.call('LLEN', parked_key(stage))
    if parked > 0 and not must_stay_parked(stage, upstream) then
      redis.call('RENAME', parked_key(stage), released_key(stage))
      count(stage, 'parked', -parked)
    end
    for _, packed in ipairs(redis.call('LPOP', released_key(stage), most) or {}) do
      local page = cmsgpack.unpack(packed)
      if not page.fingerprint or see(page.fingerprint) then enqueue(page, 'RPUSH') else count(stage, 'found', -1) end
    end
    upstream[stage] = true
  end
  save_seen()
end
