#!lua flags=no-cluster,allow-oom
-- An atomic snapshot of a job. It writes nothing, yet is not flagged no-writes, so a replica refuses it.
-- In:  job, most_hosts.
-- Out: JSON; see snapshot.py.
--use hashes

local fields = { 'format', 'run', 'number', 'opened', 'ended', 'paused' }
local texts = { 'state', 'store_trouble', 'store_id', 'store_place', 'store_machine', 'held_stage' }
local look = { now = now }
for i, value in ipairs(redis.call('HMGET', job_key(), unpack(fields))) do look[fields[i]] = tonumber(value) or 0 end
for i, value in ipairs(redis.call('HMGET', job_key(), unpack(texts))) do look[texts[i]] = value or nil end
if look.format > FORMAT then error({ err = 'NEWERFORMAT ' .. job }) end

run = look.run
look.counts = numbers(counts_key())
look.seeding = redis.call('ZCOUNT', seeders_key(), now, '+inf')
look.dead_seeders = redis.call('ZCARD', seeders_key()) - look.seeding
look.backlog = redis.call('XLEN', records_key())
local oldest = redis.call('XRANGE', records_key(), '-', '+', 'COUNT', 1)[1]
look.stored_until = oldest and tonumber(string.match(oldest[1], '^%d+')) - 1 or now
look.rejected = redis.call('LLEN', rejected_key())
look.writer = redis.call('GET', writer_key()) or nil
look.hosts = {}
local unwell = redis.call('HRANDFIELD', health_key(), input.most_hosts, 'WITHVALUES')
for i = 1, #unwell, 2 do look.hosts[unwell[i]] = cjson.decode(unwell[i + 1]) end
return cjson.encode(look)
