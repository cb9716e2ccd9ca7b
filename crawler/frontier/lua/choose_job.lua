#!lua flags=no-cluster,allow-oom
-- Chooses the job for a spider's arguments: the spider's own, unless a crawl with other arguments has it.
-- In:  job, digest and names (of the arguments), is_bare (there are none), joins (the digest of the crawls
--      that it may join, or 'any'), worker, lease_ms.
-- Out: the job's name.
-- On replay: the same. When memory is full: runs.

-- The digest of the crawl that has the job, if one does.
local function holder()
  local stored = redis.call('HMGET', job_key(), 'state', 'arguments', 'arguments_from')
  local is_starting = stored[3] and (tonumber(redis.call('ZSCORE', presence_key(), stored[3])) or 0) > now
  return (stored[1] == 'running' or is_starting) and stored[2]
end

local plain, held_by = job, holder()
if held_by and held_by ~= input.digest and (held_by == input.joins or input.joins == 'any') then return plain end

job = plain .. '-' .. input.digest
if not holder() and (not held_by or held_by == input.digest) then job = plain end
redis.call('HSET', job_key(), 'arguments', input.digest, 'argument_names', input.names)
-- A worker that waits with no arguments keeps nobody out.
if not input.is_bare then
  redis.call('HSET', job_key(), 'arguments_from', input.worker)
  redis.call('ZADD', presence_key(), now + input.lease_ms, input.worker)
end
return job
