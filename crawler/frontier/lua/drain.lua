#!lua flags=no-cluster,allow-oom
-- Leader election for the job's writer: takes or renews its lock. Then acknowledges what the leader has
-- stored, and hands it the next pages of the stream.
-- In:  job, worker, lock_ms, most, trouble ('' for none, absent if unknown);
--      store: {id, place, machine ('' for a server)}, once the writer has opened it;
--      stored: {id, token} of the last page stored, with rejected (what the database refused);
--      hold: a stage. A run that gets its first writer is held open until add_last_pages.lua says otherwise.
-- Out: {'taken'} by another writer, {'elsewhere', the job's database}, or
--      {'yours', {id, token, run, records}...}.
-- On replay: the stored page is gone, so nothing more is dropped. When memory is full: runs.

local holder = redis.call('GET', writer_key())
if holder and holder ~= input.worker then return { 'taken' } end

-- A job remembers its database, so that its records cannot scatter over the fleet. A new run may
-- move it to a server, or to another file on the same machine.
local state = redis.call('HMGET', job_key(), 'state', 'run', 'store_id', 'store_place', 'store_machine', 'store_run')
run = state[2]
local store = input.store
if store and (state[1] == 'running' or redis.call('XLEN', records_key()) > 0) then
  local may_move = (state[6] ~= run or state[1] == 'cancelled') and (store.machine == '' or store.machine == state[5])
  if state[3] and state[3] ~= store.id and not may_move then
    redis.call('DEL', writer_key())
    return { 'elsewhere', state[4] .. (state[5] == '' and '' or ' on ' .. state[5]) }
  end
  if input.hold and state[1] == 'running' and state[6] ~= run then
    redis.call('HSET', job_key(), 'held_stage', input.hold)
  end
  if state[6] ~= run or state[3] ~= store.id then
    redis.call('HSET', job_key(), 'store_id', store.id, 'store_place', store.place,
      'store_machine', store.machine, 'store_run', run)
  end
end
redis.call('SET', writer_key(), input.worker, 'PX', input.lock_ms)

if input.stored then
  local id, token = unpack(input.stored)
  -- After a failover the same id may name another page, which the token tells apart.
  local last = redis.call('XRANGE', records_key(), id, id)[1]
  if last and last[2][2] == token then
    for _, record in ipairs(input.rejected) do redis.call('RPUSH', rejected_key(), cmsgpack.pack(record)) end
    redis.call('XTRIM', records_key(), 'MINID', id)
    redis.call('XDEL', records_key(), id)
  end
end

if input.trouble == '' then
  redis.call('HDEL', job_key(), 'store_trouble')
elseif input.trouble then
  redis.call('HSET', job_key(), 'store_trouble', input.trouble)
end

local reply = { 'yours' }
if store and input.most > 0 then
  for i, entry in ipairs(redis.call('XRANGE', records_key(), '-', '+', 'COUNT', input.most)) do
    reply[i + 1] = { entry[1], entry[2][2], entry[2][4], entry[2][6] }
  end
end
return reply
