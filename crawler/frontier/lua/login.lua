#!lua flags=no-cluster,allow-oom
-- The fleet's login to one shop. Whoever first finds it missing or lapsed is to fill in the form.
-- In:  job, run, account, worker, since (when the worker joined); and either lapsed (the number of the
--      attempt whose session has ended, or 0), or from the worker that tried: succeeded (the attempt's
--      number) and check_url, or failure (the reason), or gave_up.
-- Out: {'in', number, check_url}, {'failed', reason}, {'log in', number, the last that succeeded} or {'wait'}.
-- On replay: the same, but for a higher number. When memory is full: runs.

local current = redis.call('HMGET', job_key(), 'state', 'run', 'opened')
if current[1] ~= 'running' or tonumber(current[2]) ~= run then return { 'failed', 'its run has ended' } end
local key = login_key(input.account)

if not input.lapsed then
  if input.succeeded then redis.call('HSET', key, 'number', input.succeeded, 'check_url', input.check_url) end
  if input.failure then redis.call('HSET', key, 'failure', input.failure, 'failed_at', now) end
  if redis.call('HGET', key, 'owner') == input.worker then redis.call('HDEL', key, 'owner') end
  return { 'wait' }
end

local login = redis.call('HMGET', key, 'number', 'check_url', 'failure', 'failed_at', 'owner')
local number, owner = tonumber(login[1]) or 0, login[5]
if number > input.lapsed then return { 'in', number, login[2] } end

-- A failure stands until the user acts, by `failed --retry` or by starting a worker.
local acted = math.max(tonumber(current[3]) or 0, input.since)
if login[3] and tonumber(login[4]) >= acted then return { 'failed', login[3] } end

local owner_lives = owner and (tonumber(redis.call('ZSCORE', presence_key(), owner)) or 0) > now
if owner_lives and owner ~= input.worker then return { 'wait' } end
redis.call('HSET', key, 'owner', input.worker)
return { 'log in', redis.call('HINCRBY', key, 'attempts', 1), number }
