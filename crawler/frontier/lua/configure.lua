#!lua flags=no-cluster,allow-oom
-- Sets options of the run under way, and reads them all.
-- In:  job, options.
-- Out: JSON object of the options.
-- On replay: the same. When memory is full: runs.
--use options

if redis.call('HGET', job_key(), 'state') == 'running' then set_options(input.options) end
local flat, options = redis.call('HGETALL', job_key()), {}
for i = 1, #flat, 2 do
  local name = string.match(flat[i], '^option:(.*)')
  if name then options[name] = flat[i + 1] end
end
return cjson.encode(options)
