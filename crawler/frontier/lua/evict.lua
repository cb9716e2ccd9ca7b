#!lua flags=no-cluster,allow-oom
-- Forgets a worker that has left or is known to be dead. Its leases expire now, not at their deadline.
-- In:  job, worker.
-- Out: nothing. On replay: the same. When memory is full: runs.

redis.call('ZREM', presence_key(), input.worker)
redis.call('HDEL', workers_key(), input.worker)
redis.call('HDEL', worker_options_key(), input.worker)
if redis.call('GET', writer_key()) == input.worker then redis.call('DEL', writer_key()) end

run = redis.call('HGET', job_key(), 'run')
if not run then return end
redis.call('ZREM', seeders_key(), input.worker)
for _, token in ipairs(redis.call('ZRANGE', deadlines_key(), 0, -1)) do
  if string.sub(token, 1, #input.worker) == input.worker then
    redis.call('ZADD', deadlines_key(), 0, token)
  end
end
