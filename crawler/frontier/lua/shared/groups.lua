-- A group is one command's start pages, with their options and all that descends from them. Each page
-- carries its group's number. Groups with equal options share a namespace in the seen-set.
local groups = {}

-- The fields of keys.GROUP, read once for each call.
local function group_of(id)
  id = id or 0
  if not groups[id] then
    local flat, group = redis.call('HGETALL', group_key(id)), { id = id }
    for i = 1, #flat, 2 do group[flat[i]] = flat[i + 1] end
    groups[id] = group
  end
  return groups[id]
end

local function set_in_group(group, field, value)
  group[field] = value
  redis.call('HSET', group_key(group.id), field, value)
end

local function set_group_options(group, options)
  set_in_group(group, 'options', cjson.encode(options))
  if options.max_pages then set_in_group(group, 'max_pages', options.max_pages) end
  -- The writer reads this one, since it must hand over what is stored before the first page needs it.
  if (options.incremental or '0') ~= '0' then redis.call('HSET', job_key(), 'option:incremental', options.incremental) end
end

local function digest_of(options)
  local pairs_of = {}
  for name, value in pairs(options) do pairs_of[#pairs_of + 1] = cjson.encode({ name, value }) end
  table.sort(pairs_of)
  return redis.sha1hex(table.concat(pairs_of))
end

-- keys.GROUP_NAMES finds a group again by its command, by its start pages alone or by its options alone.
local function named_group(name)
  local id = redis.call('HGET', group_names_key(), name)
  return id and group_of(tonumber(id)) or nil
end

local function name_group(name, group)
  redis.call('HSET', group_names_key(), name, group.id)
end

-- `twin` is a group with the same options. Its seen-set is shared, unless a page limit would then hide pages.
local function new_group(options, twin)
  local group = group_of(redis.call('HINCRBY', job_key(), 'groups', 1) - 1)
  set_group_options(group, options)
  set_in_group(group, 'namespace', twin and not twin.max_pages and twin.namespace or group.id)
  return group
end

-- The fingerprint as the group's pages of this stage have it in the seen-set.
local function namespaced(fingerprint, group, stage)
  local namespace = tonumber(group['namespace:' .. stage] or group.namespace) or 0
  if namespace == 0 or fingerprint == '' then return fingerprint end
  -- The last six digits are see_nearer's.
  local middle = ((tonumber(string.sub(fingerprint, -12, -7)) or 0) + namespace) % 1000000
  return string.format('%s%06d%s', string.sub(fingerprint, 1, -13), middle, string.sub(fingerprint, -6))
end

-- The options of a living worker that was started with some and with no pages. `own` is asked first.
local function workers_options(own)
  for _, worker in ipairs({ own, unpack(redis.call('HKEYS', worker_options_key())) }) do
    local options = redis.call('HGET', worker_options_key(), worker)
    if options and (tonumber(redis.call('ZSCORE', presence_key(), worker)) or 0) > now then
      return cjson.decode(options)
    end
    redis.call('HDEL', worker_options_key(), worker)
  end
  return {}
end
