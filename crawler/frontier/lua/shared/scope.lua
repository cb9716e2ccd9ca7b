-- What a run set out to crawl: for each stage, a sum over its start pages, so their order does not count.

local function add_to_scope(stage, page)
  redis.call('HINCRBY', scope_key(), stage, tonumber(string.sub(redis.sha1hex(page), 1, 7), 16))
end
