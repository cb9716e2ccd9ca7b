-- A scalable Bloom filter on plain strings: when a layer is full, another is added. The layers' error
-- rates add up to the one asked for. Each adds at most an eighth, so that little room lies unused.
local FIRST_BYTES, MOST_BYTES, GROWTH = 320 * 2 ^ 10, 2 ^ 28, 1 / 8
local STRING_HEADER = 16
-- The first layers, which hold about 100 million URLs, get one share of the error rate each.
-- All later ones divide the rest.
local SHARES, EVEN_LAYERS = 75, 66

local function bloom_share(number)
  local rest, late = SHARES - EVEN_LAYERS, number - EVEN_LAYERS
  return (late <= 0 and 1 or rest * rest / ((late + rest - 1) * (late + rest))) / SHARES
end

-- Redis's allocator rounds up to one of four sizes in each doubling.
local function allocated_exactly(bytes)
  local step = 2 ^ (math.floor(math.log(bytes) / math.log(2)) - 2)
  return math.floor(bytes / step) * step
end

local function bloom_grow(filter)
  local number = #filter + 1
  local bytes = number == 1 and FIRST_BYTES or allocated_exactly(math.min(filter.bytes * GROWTH, MOST_BYTES))
  local bits, halvings = (bytes - STRING_HEADER) * 8, -math.log(filter.error_rate * bloom_share(number)) / math.log(2)
  filter[number] = { key = bloom_key(number), bits = bits, probes = math.floor(halvings + 0.5) }
  filter.bytes, filter.room = filter.bytes + bytes, filter.room + math.floor(bits * math.log(2) / halvings)
  return filter[number]
end

local function bloom_open(error_rate, members)
  local filter = { error_rate = error_rate, bytes = 0, room = -members }
  while filter.room < 0 do bloom_grow(filter) end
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
    local layer = bloom_grow(filter)
    -- Whole at once: Redis doubles the room of a string that grows.
    redis.call('SETBIT', layer.key, layer.bits - 1, 0)
  end
  local layer, first, step = filter[#filter], bloom_hashes(fingerprint)
  local words = {}
  for probe = 0, layer.probes - 1 do
    local at = probe * 4
    words[at + 1], words[at + 2], words[at + 4] = 'SET', 'u1', '1'
    words[at + 3] = string.format('%d', bloom_probe(layer, first, step, probe))
  end
  redis.call('BITFIELD', layer.key, unpack(words))
  filter.room = filter.room - 1
end
