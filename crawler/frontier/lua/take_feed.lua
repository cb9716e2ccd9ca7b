#!lua flags=no-cluster
-- Moves entries from a scrapy-redis feed into the queue as they are, so that a crash loses none.
-- While entries are left, the feed counts as a seeder, so that the run and its seen-set go on.
-- In:  job, feed (its key), worker, stage, most (may be 0), persist, marker (the bytes that precede an entry),
--      hold_ms, run (if the worker believes one to be under way; its cancellation must not start the next).
-- Out: {the key's type, entries moved, 1 if more are left, replaced run}.
-- On replay: moves the next ones. When memory is full: refused.
--use runs
--use queue
--use scope

local kind, seeder = redis.call('TYPE', input.feed).ok, 'feed:' .. input.feed
if kind ~= 'list' and kind ~= 'set' and kind ~= 'zset' then
  if run then redis.call('ZREM', seeders_key(), seeder) end
  return { kind, 0, 0, 0 }
end
if run and redis.call('HGET', job_key(), 'state') == 'cancelled' then return { kind, 0, 0, 0 } end
local _, replaced = ensure_run(input.persist)

-- A feed's entries have the options of the workers that are there to take them.
local options = workers_options(input.worker)
local name = 'feed ' .. digest_of(options)
local group = named_group(name) or new_group(options, named_group('options ' .. digest_of(options)))
name_group(name, group)
name_group('options ' .. digest_of(options), group)

local taken = {}
if kind == 'zset' then
  local scored = redis.call('ZPOPMAX', input.feed, input.most)
  for i = 1, #scored, 2 do taken[#taken + 1] = scored[i] end
else
  taken = redis.call(kind == 'list' and 'LPOP' or 'SPOP', input.feed, input.most)
end
for _, entry in ipairs(taken) do
  enqueue({ stage = input.stage, priority = 0, host = '', body = input.marker .. entry, group = group.id }, 'RPUSH')
  add_to_scope(group, input.stage, entry)
end
count(input.stage, 'found', #taken)
save_counts()

local left = redis.call('EXISTS', input.feed)
if left == 1 then
  redis.call('ZADD', seeders_key(), now + input.hold_ms, seeder)
else
  redis.call('ZREM', seeders_key(), seeder)
end
return { kind, #taken, left, replaced }
