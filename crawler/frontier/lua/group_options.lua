#!lua flags=no-cluster,allow-oom
-- Reads a group's options. The first worker to do so for pages from `seed` adds the workers' options to them.
-- In:  job, run, group, worker.
-- Out: JSON object of the options, with `entry`, the group's first start URL.
-- On replay: the same. When memory is full: runs.
--use groups

local group = group_of(input.group)
local options = cjson.decode(group.options or '{}')
if redis.call('HDEL', group_key(group.id), 'unclaimed') == 1 then
  for name, value in pairs(workers_options(input.worker)) do options[name] = options[name] or value end
  set_group_options(group, options)
end
options.entry = group.entry
return cjson.encode(options)
