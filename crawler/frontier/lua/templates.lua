#!lua flags=no-cluster
-- Adds to what the fleet has learnt of one shop's templates, for this run and later ones.
-- In:  shop, reader, lessons, known (how many the worker has).
-- Out: every lesson, the oldest first; or none if the worker has as many.
-- On replay: the same. When memory is full: refused.

local KEEP = 30 * 24 * 3600 * 1000 -- from the first lesson, so that an old theme's do not stay for ever
local MOST = 3000 -- beyond which only refutations are taken
local key = templates_key(input.shop, input.reader)

for _, lesson in ipairs(input.lessons) do
  local place = redis.call('ZCARD', key)
  if place < MOST or string.find(lesson, '^%["%a+ refuted"') then redis.call('ZADD', key, 'NX', place, lesson) end
end
redis.call('PEXPIRE', key, KEEP, 'NX')

if redis.call('ZCARD', key) == input.known then return {} end
return redis.call('ZRANGE', key, 0, -1)
