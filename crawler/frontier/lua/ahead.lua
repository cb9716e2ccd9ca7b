#!lua flags=no-cluster,allow-oom
-- Keeps a response that was fetched before its turn. See fetch/ahead.py.
-- In:  job, run, digest, response, keep_ms.
-- On replay: the same. When memory is full: runs, since work in hand must be able to finish.

redis.call('SET', ahead_key(input.digest), input.response, 'PX', input.keep_ms)
