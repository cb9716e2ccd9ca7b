-- A scalable Bloom filter on plain strings. Each layer holds more than the last, at a tighter error
-- rate, so that the rates add up to no more than the one asked for. Slow growth wastes little room.
local FIRST_LAYER, GROWTH, LARGEST_LAYER = 20000, 1.2, 20000000

local function bloom_layer(error_rate, number)
  local capacity = math.min(math.floor(FIRST_LAYER * GROWTH ^ (number - 1)), LARGEST_LAYER)
  -- These shares add up to 1, and shrink slowly enough for a late layer to cost little more.
  local rate = error_rate * 10 / ((number + 9) * (number + 10))
  local bits = math.ceil(-capacity * math.log(rate) / math.log(2) ^ 2)
  local probes = math.floor(-math.log(rate) / math.log(2) + 0.5)
  return { key = bloom_key(number), capacity = capacity, bits = bits, probes = probes }
end

local function bloom_open(error_rate, members)
  local filter = { error_rate = error_rate, room = -members }
  while filter.room < 0 do
    filter[#filter + 1] = bloom_layer(error_rate, #filter + 1)
    filter.room = filter.room + filter[#filter].capacity
  end
  return filter
end

-- Two 48-bit numbers, from which double hashing makes every probe.
local function bloom_hashes(fingerprint)
  local digest = redis.sha1hex(fingerprint)
  return tonumber(string.sub(digest, 1, 12), 16), tonumber(string.sub(digest, 13, 24), 16)
end

local function bloom_probe(layer, first, step, probe)
  return (first + probe * step + probe * probe * probe) % layer.bits
end

local function bloom_has(filter, fingerprint)
  local first, step = bloom_hashes(fingerprint)
  for _, layer in ipairs(filter) do
    local probe = 0
    while probe < layer.probes and redis.call('GETBIT', layer.key, bloom_probe(layer, first, step, probe)) == 1 do
      probe = probe + 1
    end
    if probe == layer.probes then return true end
  end
  return false
end

local function bloom_add(filter, fingerprint)
  if filter.room == 0 then
    local layer = bloom_layer(filter.error_rate, #filter + 1)
    filter[#filter + 1], filter.room = layer, layer.capacity
    -- Whole at once: Redis doubles the room of a string that grows.
    redis.call('SETBIT', layer.key, layer.bits - 1, 0)
  end
  local layer, first, step = filter[#filter], bloom_hashes(fingerprint)
  for probe = 0, layer.probes - 1 do redis.call('SETBIT', layer.key, bloom_probe(layer, first, step, probe), 1) end
  filter.room = filter.room - 1
end
