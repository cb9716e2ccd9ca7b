#!lua flags=no-cluster,allow-oom
-- Ends the run if seeding has ended, the writer does not hold it open, and nothing is ready, delayed, parked or leased.
-- In:  job, run.
-- Out: {1 if the run is finished, its failed pages}.
-- On replay: the same. When memory is full: runs.
--use queue
--use ending

local state = redis.call('HMGET', job_key(), 'state', 'run', 'held_stage')
if state[1] == 'cancelled' or state[3] or tonumber(state[2]) ~= run then return { 0, 0 } end

for _, pages in pairs(stage_counts()) do
  if pages.open > 0 then return { 0, 0 } end
end
if redis.call('ZCOUNT', seeders_key(), now, '+inf') > 0 then return { 0, 0 } end

if state[1] == 'running' then leave_ending('finished') end
redis.call('HSET', job_key(), 'state', 'finished', 'paused', 0)
redis.call('UNLINK', starts_key())
redis.call('HSETNX', job_key(), 'ended', now)
return { 1, redis.call('LLEN', failed_key()) }
