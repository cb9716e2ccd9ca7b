#!lua flags=no-cluster,allow-oom
-- Sets options that hold for the whole run under way, and reads them all.
-- In:  job, options.
-- Out: JSON object of the options.
-- On replay: the same. When memory is full: runs.

if redis.call('HGET', job_key(), 'state') == 'running' then
  for name, value in pairs(input.options) do redis.call('HSET', job_key(), 'option:' .. name, value) end
end
local flat, options = redis.call('HGETALL', job_key()), {}
for i = 1, #flat, 2 do
  local name = string.match(flat[i], '^option:(.*)')
  if name then options[name] = flat[i + 1] end
end
return cjson.encode(options)
