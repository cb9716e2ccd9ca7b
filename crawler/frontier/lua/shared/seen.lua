-- The seen-set: 64-bit fingerprints in many small sets, which Redis packs at 8 bytes a member as
-- long as each has at most 512. Linear hashing adds one bucket at a time to keep them that small.
local MEAN_BUCKET = 190
local seen

local function bucket_of(fingerprint, span)
  -- Lua's numbers hold 15 digits exactly.
  return math.abs(tonumber(string.sub(fingerprint, -15))) % span
end

local function load_seen()
  local size = redis.call('HMGET', seen_size_key(), 'members', 'buckets')
  seen = { members = tonumber(size[1]) or 0, buckets = tonumber(size[2]) or 1, span = 2 }
  while seen.span <= seen.buckets do seen.span = seen.span * 2 end
end

local function add_bucket()
  local old, moved = seen_key(seen.buckets - seen.span / 2), {}
  for _, member in ipairs(redis.call('SMEMBERS', old)) do
    if bucket_of(member, seen.span) == seen.buckets then moved[#moved + 1] = member end
  end
  if #moved > 0 then
    redis.call('SADD', seen_key(seen.buckets), unpack(moved))
    redis.call('SREM', old, unpack(moved))
  end
  seen.buckets = seen.buckets + 1
  if seen.buckets == seen.span then seen.span = seen.span * 2 end
end

-- Remembers the fingerprint, and says whether it was new.
local function see(fingerprint)
  if not seen then load_seen() end
  local bucket = bucket_of(fingerprint, seen.span)
  if bucket >= seen.buckets then bucket = bucket - seen.span / 2 end
  if redis.call('SADD', seen_key(bucket), fingerprint) == 0 then return false end
  seen.members = seen.members + 1
  if seen.members > seen.buckets * MEAN_BUCKET then add_bucket() end
  return true
end

local function save_seen()
  if seen then redis.call('HSET', seen_size_key(), 'members', seen.members, 'buckets', seen.buckets) end
end
