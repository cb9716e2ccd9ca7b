-- A run's options travel with the job. `revision` tells workers to read them again.

local function set_options(options)
  for name, value in pairs(options) do
    redis.call('HSET', job_key(), 'option:' .. name, value)
    redis.call('HINCRBY', job_key(), 'revision', 1)
  end
end
