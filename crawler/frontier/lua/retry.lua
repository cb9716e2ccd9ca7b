#!lua flags=no-cluster
-- Puts failed pages back in the queue and rejected records back in the stream, and reopens
-- their run if it had finished. Hosts that were given up get another chance.
-- In:  job, run, pages and records (how many of each to move at most).
-- Out: {pages moved, records moved}.
-- On replay: moves the next ones. When memory is full: refused.
--use runs
--use queue

local state = redis.call('HMGET', job_key(), 'state', 'run')
if state[1] == 'cancelled' or tonumber(state[2]) ~= run then return { 0, 0 } end

local failed = redis.call('LPOP', failed_key(), input.pages) or {}
for _, packed in ipairs(failed) do
  local page = cmsgpack.unpack(packed)
  page.deaths = 0
  enqueue(page, 'RPUSH')
  count(page.stage, 'failed', -1)
end
save_counts()

local rejected = redis.call('LPOP', rejected_key(), input.records) or {}
for _, packed in ipairs(rejected) do
  redis.call('XADD', records_key(), '*', 'token', now, 'run', run, 'records', cmsgpack.unpack(packed).record)
end
if #failed > 0 then redis.call('UNLINK', health_key()) end
if #failed + #rejected > 0 then reopen() end
return { #failed, #rejected }
