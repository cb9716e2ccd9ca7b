-- The run's totals. Each group's share is kept too, so that a group that repeats it can take its place.
--use hashes
--use groups
local shares = {}

local function add_to_tally(group, changes)
  if group.superseded then return end
  local share = shares[group.id] or {}
  for name, change in pairs(changes) do share[name] = (share[name] or 0) + change end
  shares[group.id] = share
end

local function save_tally()
  for id, share in pairs(shares) do
    for name, change in pairs(share) do
      redis.call('HINCRBY', tally_key(), name, change)
      redis.call('HINCRBY', group_tally_key(id), name, change)
    end
  end
end

local function withdraw_from_tally(group)
  if group.superseded then return end
  set_in_group(group, 'superseded', 1)
  shares[group.id] = nil
  for name, total in pairs(numbers(group_tally_key(group.id))) do
    if redis.call('HINCRBY', tally_key(), name, 0 - total) == 0 then redis.call('HDEL', tally_key(), name) end
  end
end
