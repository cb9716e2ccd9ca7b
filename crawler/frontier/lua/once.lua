#!lua flags=no-cluster,allow-oom
-- What one worker finds out for all. Whoever first finds it missing is to work it out, for as long as it lives.
-- In:  job, run, and either name and worker, or values (by name) to keep where there is none yet.
-- Out: {'value', the value}, {'work'} or {'wait'}.
-- On replay: the same. When memory is full: runs, since work in hand must be able to finish.

if input.values then
  for name, value in pairs(input.values) do redis.call('HSETNX', once_key(), name, value) end
  return {}
end

local known = redis.call('HMGET', once_key(), input.name, 'worker ' .. input.name)
if known[1] then return { 'value', known[1] } end

local is_alive = known[2] and (tonumber(redis.call('ZSCORE', presence_key(), known[2])) or 0) > now
if is_alive and known[2] ~= input.worker then return { 'wait' } end
redis.call('HSET', once_key(), 'worker ' .. input.name, input.worker)
return { 'work' }
