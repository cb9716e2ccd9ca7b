#!lua flags=no-cluster,allow-oom
-- Writes a worker's changes to one cookie jar, and brings its copy up to date.
-- In:  job, run, jar, known (the version of the worker's copy), version (a new token, for after the changes),
--      changes: {field, value ('' to delete)}, defaults: {field, value} to set only where absent,
--      idle_ms (optional: a jar that has not been used for so long gets the field 'dormant').
-- Out: {version} if that copy is now current, or else {version, every field and value}.
-- On replay: the same changes. When memory is full: runs, since a lost cookie would change what pages say.

local current = redis.call('HMGET', job_key(), 'state', 'run')
if current[1] ~= 'running' or tonumber(current[2]) ~= run then return { input.known } end

local key = cookies_key(input.jar)
-- A token and not a counter, which could repeat after Redis has lost its last second.
local stored = redis.call('HMGET', key, 'version', 'used')
local version, used = stored[1] or '', tonumber(stored[2])
local was_current = version == input.known
local has_changed = #input.changes + #input.defaults > 0

if input.idle_ms and used and now - used > input.idle_ms then
  redis.call('HSET', key, 'dormant', 1)
  was_current, has_changed = false, true
end

for _, change in ipairs(input.changes) do
  if change[2] == '' then redis.call('HDEL', key, change[1]) else redis.call('HSET', key, change[1], change[2]) end
end
for _, default in ipairs(input.defaults) do redis.call('HSETNX', key, default[1], default[2]) end
if has_changed then version = input.version end
-- The time of use is coarse, so that reading a jar seldom adds to the append-only file.
if has_changed or (used and now - used > 10000) then redis.call('HSET', key, 'version', version, 'used', now) end

if was_current then return { version } end
return { version, redis.call('HGETALL', key) }
