-- Starting and reopening runs.
--use migration

local function reopen()
  redis.call('HSET', job_key(), 'state', 'running', 'opened', now)
  redis.call('HDEL', job_key(), 'ended')
end

-- Makes sure that a run is under way and sets `run`. Returns whether it had to start one, and the
-- run that it replaced. With `persist`, a finished run goes on with its seen-set instead.
local function ensure_run(persist)
  local old = redis.call('HMGET', job_key(), 'state', 'run', 'format')
  if old[3] and tonumber(old[3]) > FORMAT then error({ err = 'NEWERFORMAT ' .. job }) end
  run = tonumber(old[2])
  if old[1] == 'running' or (old[1] == 'finished' and persist) then migrate() end
  if old[1] == 'running' then return false, 0 end
  if old[1] == 'finished' and persist then
    reopen()
    return false, 0
  end
  local replaced = run or 0
  -- A time, so that runs stay in order even when Redis has been emptied.
  run = math.max(now, replaced + 1)
  for _, field in ipairs(redis.call('HKEYS', job_key())) do
    if string.find(field, '^option:') then redis.call('HDEL', job_key(), field) end
  end
  redis.call('HDEL', job_key(), 'groups', 'held_stage', 'active_at', 'worked', 'stopped_at', 'stopped_for')
  redis.call('HSET', job_key(), 'format', FORMAT, 'run', run, 'admitted', 0, 'paused', 0)
  redis.call('HINCRBY', job_key(), 'number', 1)
  redis.call('SADD', jobs_key(), job)
  reopen()
  return true, replaced
end
