#!lua flags=no-cluster,allow-oom
-- Ends the run if seeding has ended and nothing is ready, delayed or leased.
-- In:  job, run.
-- Out: {1 if the run is finished, its failed pages}.
-- On replay: the same. When memory is full: runs.
--use hashes
--use ending

local state = redis.call('HMGET', job_key(), 'state', 'run')
if state[1] == 'cancelled' or tonumber(state[2]) ~= run then return { 0, 0 } end

local weights, open = { found = 1, done = -1, failed = -1, skipped = -1 }, 0
for field, pages in pairs(numbers(counts_key())) do
  open = open + pages * (weights[string.match(field, '[^:]*$')] or 0)
end
if open > 0 or redis.call('ZCOUNT', seeders_key(), now, '+inf') > 0 then return { 0, 0 } end

if state[1] == 'running' then leave_ending('finished') end
redis.call('HSET', job_key(), 'state', 'finished', 'paused', 0)
redis.call('UNLINK', starts_key())
redis.call('HSETNX', job_key(), 'ended', now)
return { 1, redis.call('LLEN', failed_key()) }
