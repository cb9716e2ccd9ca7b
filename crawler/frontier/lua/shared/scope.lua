-- What a run and each of its groups set out to crawl: for each stage, a sum over the start pages, so
-- their order does not count.

-- A group that repeats another's start pages adds nothing to the run's scope.
local function add_to_scope(group, stage, page)
  local checksum = tonumber(string.sub(redis.sha1hex(page), 1, 7), 16)
  redis.call('HINCRBY', group_key(group.id), 'scope:' .. stage, checksum)
  if not group.follows then redis.call('HINCRBY', scope_key(), stage, checksum) end
end
