#!lua flags=no-cluster,allow-oom
-- The fleet's copy of one site's robots.txt. Whoever first finds it missing is to fetch it.
-- In:  job, origin, worker; and from the worker that fetched: text and keep_ms, or gave_up.
-- Out: {'text', the file}, {'fetch'} or {'wait'}.
-- On replay: the same. When memory is full: runs.

local GRACE = 60000 -- a new run reads the file afresh, unless the copy is this young
local key = robots_key(input.origin)

if input.text then
  redis.call('HSET', key, 'text', input.text, 'fetched', now)
  redis.call('PEXPIRE', key, input.keep_ms)
end
if input.text or input.gave_up then
  redis.call('HDEL', key, 'fetcher')
  return { 'wait' }
end

local copy = redis.call('HMGET', key, 'text', 'fetched', 'fetcher')
local opened = tonumber(redis.call('HGET', job_key(), 'opened')) or 0
if copy[1] and tonumber(copy[2]) > opened - GRACE then return { 'text', copy[1] } end

local fetcher_lives = copy[3] and (tonumber(redis.call('ZSCORE', presence_key(), copy[3])) or 0) > now
if fetcher_lives and copy[3] ~= input.worker then return { 'wait' } end
redis.call('HSET', key, 'fetcher', input.worker)
redis.call('PEXPIRE', key, GRACE)
return { 'fetch' }
