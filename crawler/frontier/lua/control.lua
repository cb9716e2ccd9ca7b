#!lua flags=no-cluster,allow-oom
-- Pauses, resumes or cancels the run under way. `flush` cancels a finished one too, so that not
-- even SCHEDULER_PERSIST goes on with it, but spares a job that has living workers.
-- In:  job, action.
-- Out: the run, or 0 if there was none to act on.
-- On replay: changes nothing more. When memory is full: runs.
--use ending

local state = redis.call('HMGET', job_key(), 'state', 'run')
if not state[1] or (state[1] ~= 'running' and input.action ~= 'flush') then return 0 end
if input.action == 'flush' then
  for _, worker in ipairs(redis.call('ZRANGE', presence_key(), now, '+inf', 'BYSCORE')) do
    local about = cjson.decode(redis.call('HGET', workers_key(), worker) or '{}')
    if about.job == job and about.spider ~= 'write' then return 0 end
  end
end
if input.action == 'pause' or input.action == 'resume' then
  redis.call('HSET', job_key(), 'paused', input.action == 'pause' and 1 or 0)
else
  run = tonumber(state[2])
  if state[1] == 'running' then leave_ending('cancelled') end
  redis.call('HSET', job_key(), 'state', 'cancelled', 'paused', 0, 'ended', now)
  redis.call('HDEL', job_key(), 'held_stage')
end
return tonumber(state[2])
