#!lua flags=no-cluster
-- Adds start pages, and starts a run if none is under way.
-- In:  job, pages, hosts (named by the user), records, options, entry (the first start URL), persist,
--      seeder and hold_ms (the run cannot end for so long; 0 when this is the seeder's last batch),
--      run (absent for a seeder's first batch).
-- Out: {run, started, replaced run, pages added}; nothing if `run` has ended meanwhile.
-- On replay: the pages are seen, so none is added, and storing the records twice changes nothing.
-- When memory is full: refused.
--use runs
--use options
--use offer
--use scope

if run then
  local current = redis.call('HMGET', job_key(), 'state', 'run')
  if current[1] ~= 'running' or tonumber(current[2]) ~= run then return {} end
end
local started, replaced = ensure_run(input.persist)
if started then set_options({ entry = input.entry }) end
set_options(input.options)

local added = 0
for _, found in ipairs(input.pages) do
  -- A start request with dont_filter passes the seen-set, but only once while the run is open.
  local is_start = string.sub(found[5], 1, 1) == 's'
  if not is_start or redis.call('SADD', starts_key(), string.sub(found[5], 2)) == 1 then
    if is_start then found[5] = '' end
    if offer(found) then
      added = added + 1
      add_to_scope(found[1], found[4])
    end
  end
end
save_offers()
name_hosts(input.hosts)
if input.records then
  redis.call('XADD', records_key(), '*', 'token', now, 'run', run, 'records', input.records)
end

if input.hold_ms > 0 then
  redis.call('ZADD', seeders_key(), now + input.hold_ms, input.seeder)
else
  redis.call('ZREM', seeders_key(), input.seeder)
end
return { run, started and 1 or 0, replaced, added }
