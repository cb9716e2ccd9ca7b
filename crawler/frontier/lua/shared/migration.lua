-- Brings an older job up to date. Its queued pages become tasks as they are read; see spiders/tasks/migration.py.
--use groups

-- In format 1 pages name no group, so they are group 0, which gets the run's options.
local function add_group()
  local flat, options = redis.call('HGETALL', job_key()), {}
  for i = 1, #flat, 2 do
    local name = string.match(flat[i], '^option:(.*)')
    if name then options[name] = flat[i + 1] end
    if name and name ~= 'query' and name ~= 'seen_error_rate' then redis.call('HDEL', job_key(), flat[i]) end
  end
  local entry = options.entry or ''
  options.entry, options.seen_error_rate = nil, nil
  local group = new_group(options)
  set_in_group(group, 'entry', entry)
  set_in_group(group, 'admitted', redis.call('HGET', job_key(), 'admitted'))
  name_group('format 1', group)
  name_group('options ' .. digest_of(options), group)

  local scope = redis.call('HGETALL', scope_key())
  for i = 1, #scope, 2 do set_in_group(group, 'scope:' .. scope[i], scope[i + 1]) end
  for _, host in ipairs(redis.call('SRANDMEMBER', named_hosts_key(), 1000)) do
    redis.call('HSET', start_hosts_key(), host, group.id)
  end
end

local function migrate()
  local format = tonumber(redis.call('HGET', job_key(), 'format')) or FORMAT
  if format == 1 then add_group() end
  if format < FORMAT then redis.call('HSET', job_key(), 'format', FORMAT) end
end
