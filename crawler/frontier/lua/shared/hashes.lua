-- A whole hash of numbers as a table.
local function numbers(key)
  local flat, hash = redis.call('HGETALL', key), {}
  for i = 1, #flat, 2 do hash[flat[i]] = tonumber(flat[i + 1]) end
  return hash
end
