-- Named sets that pages add to, and pages that wait for such a set to grow.
--use queue

local function is_due(name, waiter)
  local excluded = waiter.other_than and redis.call('SISMEMBER', notes_key(name), waiter.other_than) or 0
  return redis.call('SCARD', notes_key(name)) - excluded >= waiter.at_least
end

-- `waiter` is {page, at_least, other_than}. Its page counts as found only once it is queued.
local function queue_when_noted(name, waiter)
  if is_due(name, waiter) then
    count(waiter.page.stage, 'found', 1)
    enqueue(waiter.page, 'RPUSH')
  else
    redis.call('RPUSH', note_waiters_key(name), cmsgpack.pack(waiter))
  end
end

local function note(name, member, most, keep)
  if keep then redis.call('SADD', kept_notes_key(), name) end
  if redis.call('SCARD', notes_key(name)) >= most or redis.call('SADD', notes_key(name), member) == 0 then return end
  for _, packed in ipairs(redis.call('LPOP', note_waiters_key(name), 2 ^ 31) or {}) do
    queue_when_noted(name, cmsgpack.unpack(packed))
  end
end
