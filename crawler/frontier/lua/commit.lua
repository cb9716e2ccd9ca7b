#!lua flags=no-cluster,allow-oom
-- Ends leases. For each page, in one step: its outcome, the pages that it found and its records.
-- In:  job, run, pages: {token, outcome (done, failed, skipped or again), reason, found, aliases
--      (fingerprints of where it redirected), hosts (named by a feed entry), records, tally,
--      notes ({name, member, most, keep}), waiters ({name, found, at_least, other_than}),
--      cut_short ({the first of some pages past max_pages, their number}),
--      body (with its attempts counted), delay_ms, give_up (on its host, for its reason)}.
-- Out: how many of the leases were still held.
-- On replay, or after the lease has expired: the token is gone, so nothing happens.
-- When memory is full: runs, since work in hand must be able to finish.
--use offer
--use notes
--use activity
--use health
--use tally

local state = redis.call('HMGET', job_key(), 'state', 'run')
if state[1] ~= 'running' or tonumber(state[2]) ~= run then return 0 end

local function put_back(page, ended)
  if ended.delay_ms > 0 then
    page.token = ended.token -- keeps two equal pages apart in the sorted set
    redis.call('ZADD', delayed_key(), now + ended.delay_ms, cmsgpack.pack(page))
    count(page.stage, 'delayed', 1)
  else
    enqueue(page, 'LPUSH')
  end
end

local function begin(group)
  set_in_group(group, 'begun', now)
  if group.follows then withdraw_from_tally(group_of(tonumber(group.follows))) end
end

local held, any_ended = 0, false
for _, ended in ipairs(input.pages) do
  local packed = redis.call('HGET', leases_key(), ended.token)
  if packed then
    local page = cmsgpack.unpack(packed)
    local group = group_of(page.group)
    held = held + 1
    if ended.outcome ~= 'again' then
      any_ended = true
      if not group.begun then begin(group) end
    end
    for _, fingerprint in ipairs(ended.aliases) do see(namespaced(fingerprint, group, page.stage)) end
    for _, found in ipairs(ended.found) do offer(found, group) end
    for _, cut in ipairs(ended.cut_short or {}) do
      count(cut[1][1], 'found', cut[2])
      skip(page_of(cut[1], group), CUT_SHORT, cut[2] - 1)
    end
    name_hosts(ended.hosts, group)
    if ended.records ~= '' then
      redis.call('XADD', records_key(), '*', 'token', ended.token, 'run', run, 'records', ended.records)
    end
    for _, noted in ipairs(ended.notes or {}) do note(unpack(noted)) end
    for _, waiter in ipairs(ended.waiters or {}) do
      queue_when_noted(waiter[1], { page = page_of(waiter[2], group), at_least = waiter[3], other_than = waiter[4] })
    end
    if ended.give_up then stop_host(page.host, ended.reason) end
    add_to_tally(group, ended.tally)

    -- Last, because Lua has no rollback: an error above leaves the page leased, not lost.
    end_lease(ended.token)
    page.body = ended.body
    if ended.outcome == 'again' then
      put_back(page, ended)
    elseif ended.outcome == 'failed' then
      fail(page, ended.reason)
    elseif ended.outcome == 'skipped' then
      skip(page, ended.reason)
    else
      count(page.stage, 'done', 1)
    end
  end
end
save_tally()
if any_ended then note_activity() end
save_offers()
return held
