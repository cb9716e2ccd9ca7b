#!lua flags=no-cluster
-- Moves entries from a scrapy-redis feed into the queue as they are, so that a crash loses none.
-- In:  job, feed (its key), stage, most, persist, marker (the bytes that precede a feed entry),
--      run (if the worker believes one to be under way; its cancellation must not start the next).
-- Out: {entries moved, replaced run}.
-- On replay: moves the next ones. When memory is full: refused.
--use runs
--use queue

local kind, taken = redis.call('TYPE', input.feed).ok, {}
if kind ~= 'list' and kind ~= 'set' and kind ~= 'zset' then return { 0, 0 } end
if run and redis.call('HGET', job_key(), 'state') == 'cancelled' then return { 0, 0 } end
local _, replaced = ensure_run(input.persist)

if kind == 'list' then
  taken = redis.call('LPOP', input.feed, input.most)
elseif kind == 'set' then
  taken = redis.call('SPOP', input.feed, input.most)
else
  local scored = redis.call('ZPOPMAX', input.feed, input.most)
  for i = 1, #scored, 2 do taken[#taken + 1] = scored[i] end
end
for _, entry in ipairs(taken) do
  enqueue({ stage = input.stage, priority = 0, host = '', body = input.marker .. entry }, 'RPUSH')
end
count(input.stage, 'found', #taken)
save_counts()
return { #taken, replaced }
