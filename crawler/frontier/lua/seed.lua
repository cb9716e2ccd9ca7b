#!lua flags=no-cluster
-- Adds start pages, and starts a run if none is under way.
-- In:  job, pages, hosts (named by the user), records, known (values for once.lua), persist, seeder and
--      hold_ms (the run cannot end for so long; 0 when this is the seeder's last batch).
--      For a seeder's first batch: options, entry (the first start URL), source (names the start pages),
--      unclaimed (workers may add their options), longest_stop (after which done pages are stale) and
--      lasting_stages (whose pages never are). For its later batches: run and group.
-- Out: {run, started, replaced run, pages added, group, why a new group repeats another's pages};
--      nothing if `run` has ended meanwhile.
-- On replay: the pages are seen, so none is added, and storing the records twice changes nothing.
-- When memory is full: refused.
--use runs
--use offer
--use scope
--use activity
--use health

-- The command that left an unfinished run of format 1 is known only by its first URL.
local function migrated_group()
  local group = named_group('format 1')
  if not group or group.entry ~= input.entry then return nil end
  local options = cjson.decode(group.options)
  for name, value in pairs(input.options) do
    if (options[name] or value) ~= value then return nil end
    options[name] = value
  end
  set_group_options(group, options)
  redis.call('HDEL', group_names_key(), 'format 1')
  return group
end

-- The same command resumes its group. If that has gone stale, or has other options, a new group follows it,
-- so that the earlier one ends as it would have and the later one has the last word.
local function choose_group()
  input.options.seen_error_rate = nil -- the run has one seen-set
  local by_options, by_source = 'options ' .. digest_of(input.options), 'source ' .. (input.source or '')
  local by_command = by_source .. ' ' .. by_options
  local group, repeats = named_group(by_command) or migrated_group(), ''
  if not group or is_stale(group, input.longest_stop) then
    local stale, twin = group, named_group(by_options)
    local earlier = stale or named_group(by_source)
    group = new_group(input.options, not stale and twin and not is_stale(twin, input.longest_stop) and twin)
    if input.entry then set_in_group(group, 'entry', input.entry) end
    if input.unclaimed then set_in_group(group, 'unclaimed', 1) end
    if earlier then
      set_in_group(group, 'follows', earlier.id)
      repeats = stale and 'stale' or 'other options'
    end
    for _, stage in ipairs(stale and not stale.max_pages and input.lasting_stages or {}) do
      set_in_group(group, 'namespace:' .. stage, stale['namespace:' .. stage] or stale.namespace)
    end
  end
  for _, name in ipairs({ by_command, by_source, by_options }) do name_group(name, group) end
  return group, repeats
end

if run then
  local current = redis.call('HMGET', job_key(), 'state', 'run')
  if current[1] ~= 'running' or tonumber(current[2]) ~= run then return {} end
end
local started, replaced = ensure_run(input.persist)
if started then
  for _, name in ipairs({ 'query', 'seen_error_rate' }) do
    if input.options[name] then redis.call('HSET', job_key(), 'option:' .. name, input.options[name]) end
  end
end
local group, repeats = input.group and group_of(input.group), ''
if not group then group, repeats = choose_group() end

local added = 0
for _, found in ipairs(input.pages) do
  -- A start request with dont_filter passes the seen-set, but only once while the run is open.
  local is_start = string.sub(found[5], 1, 1) == 's'
  if not is_start or redis.call('SADD', starts_key(), string.sub(found[5], 2)) == 1 then
    if is_start then found[5] = '' end
    if offer(found, group, group.follows) then
      added = added + 1
      add_to_scope(group, found[1], found[4])
    end
  end
end
save_offers()
-- A worker may yet give the group a page limit, which its start pages count towards.
if group.unclaimed and not group.max_pages then redis.call('HINCRBY', group_key(group.id), 'admitted', added) end
name_hosts(input.hosts, group)
for name, value in pairs(input.known or {}) do redis.call('HSETNX', once_key(), group.id .. ' ' .. name, value) end
for _, host in ipairs(input.entry and input.hosts or {}) do -- a new command gives them another chance
  if health_of(host).state == 'stopped' then redis.call('HDEL', health_key(), host) end
end
if input.records then
  redis.call('XADD', records_key(), '*', 'token', now, 'run', run, 'records', input.records)
end

if input.hold_ms > 0 then
  redis.call('ZADD', seeders_key(), now + input.hold_ms, input.seeder)
else
  redis.call('ZREM', seeders_key(), input.seeder)
end
return { run, started and 1 or 0, replaced, added, group.id, repeats }
