-- The seen-set: 64-bit fingerprints in many small sets, which Redis packs at 8 bytes a member as
-- long as each has at most 512. Linear hashing adds one bucket at a time to keep them that small.
-- A run that starts with the option seen_error_rate has a Bloom filter instead.
--use bloom
local MEAN_BUCKET = 190
local seen

local function bucket_of(fingerprint, span)
  -- Lua's numbers hold 15 digits exactly.
  return math.abs(tonumber(string.sub(fingerprint, -15))) % span
end

local function load_seen()
  local size = redis.call('HMGET', seen_size_key(), 'members', 'buckets', 'error_rate')
  seen = { members = tonumber(size[1]) or 0, buckets = tonumber(size[2]) or 1, span = 2 }
  while seen.span <= seen.buckets do seen.span = seen.span * 2 end
  seen.error_rate = size[3] or (not size[1] and redis.call('HGET', job_key(), 'option:seen_error_rate')) or '0'
  if tonumber(seen.error_rate) > 0 then seen.bloom = bloom_open(tonumber(seen.error_rate), seen.members) end
end

local function key_of(fingerprint)
  local bucket = bucket_of(fingerprint, seen.span)
  return seen_key(bucket < seen.buckets and bucket or bucket - seen.span / 2)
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

local function has_seen(fingerprint)
  if not seen then load_seen() end
  if seen.bloom then return bloom_has(seen.bloom, fingerprint) end
  return redis.call('SISMEMBER', key_of(fingerprint), fingerprint) == 1
end

-- Remembers the fingerprint, and says whether it was new.
local function see(fingerprint)
  if not seen then load_seen() end
  if seen.bloom then
    if bloom_has(seen.bloom, fingerprint) then return false end
    bloom_add(seen.bloom, fingerprint)
  elseif redis.call('SADD', key_of(fingerprint), fingerprint) == 0 then
    return false
  end
  seen.members = seen.members + 1
  if not seen.bloom and seen.members > seen.buckets * MEAN_BUCKET then add_bucket() end
  return true
end

-- As `see`, but a page is new again when it is met nearer to the start than ever before.
-- At each distance it has another fingerprint, which differs in the last six digits.
local function see_nearer(fingerprint, distance)
  for _ = 1, distance do
    if has_seen(fingerprint) then return false end
    local ending = (tonumber(string.sub(fingerprint, -6)) + 1) % 1000000
    fingerprint = string.format('%s%06d', string.sub(fingerprint, 1, -7), ending)
  end
  return see(fingerprint)
end

local function save_seen()
  if not seen then return end
  redis.call('HSET', seen_size_key(), 'members', seen.members, 'buckets', seen.buckets, 'error_rate', seen.error_rate)
end
