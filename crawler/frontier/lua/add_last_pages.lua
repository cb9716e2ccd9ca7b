#!lua flags=no-cluster,allow-oom
-- Queues the pages that the writer held the run open for, each in the group that was seeded with its host.
-- In:  job, run, pages, last (the writer has no more, and lets the run end).
-- Out: pages added.
-- On replay: the pages are seen, so none is added. When memory is full: runs, or the run could not end.
--use offer

local state = redis.call('HMGET', job_key(), 'state', 'run')
if state[1] ~= 'running' or tonumber(state[2]) ~= run then return 0 end

local added = 0
for _, found in ipairs(input.pages) do
  if see(found[5]) then
    enqueue(page_of(found, group_of(tonumber(redis.call('HGET', start_hosts_key(), found[3])))), 'RPUSH')
    count(found[1], 'found', 1)
    added = added + 1
  end
end
save_offers()
if input.last then redis.call('HDEL', job_key(), 'held_stage') end
return added
