#!lua flags=no-cluster,allow-oom
-- The whole fleet's pace on one host. A worker reports what came back and asks to send more.
-- In:  job, host, worker, in_flight, wanted, probes (of those wanted),
--      answers: {status (0 for none), latency, retry_after, epoch, adjust, page (a number for its URL),
--      has_other_way}, and the limits: concurrency,
--      delay, jitter, crawl_delay, max_delay and, with AutoThrottle on, start_delay and target. Times are in milliseconds.
-- Out: {verdict, when to ask again, epoch, a wait for each request granted...}. The verdict is go, paused,
--      refusing, down, probe (it is down, and this worker is to probe it), or "stopped CAUSE".
-- On replay: in_flight is a total, not a change, so no turn leaks. When memory is full: runs.
--use hashes
--use health

local HORIZON = 20 -- turns are granted this far ahead, so that the round trip costs no pace
local POLL, FULL_POLL, LONGEST_POLL, LATE = 10, 200, 1000, 300
local FORGET = 3600000

-- After a 429 the gap grows by BRAKE, then eases back to MARGIN times the gap that was refused.
-- If that is refused too the steps repeat, so the pace settles within MARGIN of the site's limit.
local BRAKE, MARGIN, EASING, SMALLEST_GAP = 1.5, 1.1, 0.03, 5
local REFUSAL_HALF_LIFE = 1800000
-- Refusals in a row before the host counts as refusing everything, and for how long it then does.
local PATIENCE_AT_FIRST, PATIENCE, GIVE_UP_FOR = 5, 10, 600000
local OTHER_WAY_STREAK = 3 -- refusals of what the crawl can do without lengthen the pause only so often

local pace = setmetatable(numbers(pace_key(input.host)), { __index = function() return 0 end })
if input.target and not rawget(pace, 'delay') then pace.delay = input.start_delay end

local function gap()
  return math.max(input.delay, input.target and pace.delay or 0, pace.brake)
end

-- Scrapy's AutoThrottle rule, on the shared delay.
local function throttle(answer)
  local aim = answer.latency / input.target
  local delay = math.min(math.max(input.delay, aim, (pace.delay + aim) / 2), input.max_delay)
  -- An error comes quickly, which is no reason to speed up.
  if answer.status == 200 or answer.status == 304 or delay > pace.delay then pace.delay = delay end
end

local function slow_down(answer)
  pace.epoch = pace.epoch + 1
  if not answer.has_other_way or pace.streak < OTHER_WAY_STREAK then pace.streak = pace.streak + 1 end
  -- Refusals with nothing accepted in between say that a penalty goes on, not that the pace is wrong.
  if pace.streak == 1 and answer.adjust then
    pace.refused_gap = math.max(gap(), answer.latency / input.concurrency, SMALLEST_GAP)
    pace.brake, pace.eased = math.min(pace.refused_gap * BRAKE, input.max_delay), now
  end
  if not answer.retry_after then
    local backoff = math.min(1000 * 2 ^ (pace.streak - 1), input.max_delay)
    pace.paused_until = math.max(pace.paused_until, now + backoff)
  end
  if pace.streak == 1 then pace.refused_page = answer.page or -1 end
  if answer.page ~= pace.refused_page then pace.refused_page = -1 end
  -- A host that has answered, and refuses only one address, may well serve its others.
  local patience = pace.answered ~= 1 and PATIENCE_AT_FIRST or pace.refused_page < 0 and PATIENCE or math.huge
  if pace.streak >= patience then pace.gave_up = now end
end

local function ease()
  pace.refused_gap = pace.refused_gap * 0.5 ^ ((now - pace.eased) / REFUSAL_HALF_LIFE)
  pace.brake = pace.brake + (pace.refused_gap * MARGIN - pace.brake) * EASING
  pace.eased = now
end

for _, answer in ipairs(input.answers) do
  pace.finished = now
  if answer.retry_after then pace.paused_until = math.max(pace.paused_until, now + answer.retry_after) end
  -- Requests that were in flight at the last slowdown say nothing about the new pace.
  if answer.status == 429 then
    if answer.epoch == pace.epoch then slow_down(answer) end
  elseif answer.status > 0 and answer.adjust then
    if answer.epoch == pace.epoch then pace.streak = 0 end
    pace.answered = 1
    pace.latency = pace.latency > 0 and 0.9 * pace.latency + 0.1 * answer.latency or answer.latency
    if input.target then throttle(answer) end
    if pace.brake > 0 then ease() end
  end
end

-- A new run, or `failed --retry`, gives the host another chance.
if pace.gave_up > 0 then
  local opened = tonumber(redis.call('HGET', job_key(), 'opened')) or 0
  if pace.gave_up < math.max(opened, now - GIVE_UP_FOR) then pace.gave_up, pace.streak = 0, 0 end
end

-- Workers that wait stand in line, so that a busy one cannot keep the host to itself.
local turns = turns_key(input.host)
local mine = cmsgpack.unpack(redis.call('HGET', turns, input.worker) or cmsgpack.pack({}))
local since, busy, ahead = mine.since or math.huge, input.in_flight, 0
local others = redis.call('HGETALL', turns)
for i = 1, #others, 2 do
  if others[i] ~= input.worker then
    local other = cmsgpack.unpack(others[i + 1])
    if (tonumber(redis.call('ZSCORE', presence_key(), others[i])) or 0) < now then
      redis.call('HDEL', turns, others[i])
    else
      busy = busy + other.in_flight
      if other.since and other.since < since and other.due > now then ahead = ahead + 1 end
    end
  end
end

local reply = { 'go', POLL, pace.epoch }
-- A probe does not read robots.txt, so it leaves Crawl-delay as it is.
if input.wanted > (input.probes or 0) then pace.crawl_delay = input.crawl_delay end
-- Crawl-delay is a rest between an answer and the next request, so requests cannot overlap.
pace.floor, pace.concurrency = input.delay, pace.crawl_delay > 0 and 1 or input.concurrency
pace.gap = math.max(gap(), pace.crawl_delay)
run = redis.call('HGET', job_key(), 'run')
local health, probes = run and health_of(input.host) or {}, input.probes or 0
if health.state == 'down' and probes > 0 then input.wanted = probes end
if health.state == 'stopped' then
  reply[1] = 'stopped ' .. health.cause
elseif pace.gave_up > 0 then
  reply[1] = 'refusing'
elseif pace.paused_until > now then
  reply[1], reply[2] = 'paused', pace.paused_until - now
elseif health.state == 'down' and probes == 0 then
  reply[1] = 'down'
  if input.wanted > 0 and health.probe_at <= now then
    reply[1] = 'probe'
    plan_probe(health)
    save_health(input.host, health)
  end
  reply[2] = math.max(POLL, health.probe_at - now)
else
  local free = math.min(input.wanted, pace.concurrency - busy - ahead)
  -- Crawl-delay counts from the end of the last answer, so that no lag can shorten it.
  local rested = pace.crawl_delay > 0 and pace.finished + pace.crawl_delay or 0
  local function next_turn()
    return math.max(now, rested, pace.sent + math.max(gap() * (1 + pace.jitter), pace.crawl_delay))
  end
  local turn = next_turn()
  -- Those ahead get the next turns, unless they let them pass.
  if ahead > 0 then turn = math.max(turn, math.max(rested, pace.sent + pace.gap) + ahead * pace.gap) end
  while #reply - 3 < free and turn <= now + HORIZON do
    reply[#reply + 1] = math.ceil(turn - now)
    pace.sent, pace.jitter = turn, input.jitter * (2 * math.random() - 1)
    turn = next_turn()
  end
  local again = turn - now - HORIZON
  if #reply - 3 >= free then
    -- The host is full. A worker asks again whenever an answer of its own comes, so it polls only for others'.
    local until_free = (ahead + 0.5) * pace.latency / pace.concurrency / 2
    again = math.max(again, math.min(busy + ahead > input.in_flight and until_free or FULL_POLL, FULL_POLL))
  end
  reply[2] = math.max(POLL, math.min(math.ceil(again), LONGEST_POLL))
end

local granted = #reply - 3
mine = { in_flight = input.in_flight + granted }
if granted < input.wanted and reply[1] == 'go' then
  if granted > 0 or since == math.huge then
    pace.tickets = pace.tickets + 1
    since = pace.tickets
  end
  mine.since, mine.due = since, now + reply[2] + LATE
end
if mine.in_flight > 0 or mine.since then
  redis.call('HSET', turns, input.worker, cmsgpack.pack(mine))
  redis.call('PEXPIRE', turns, FORGET)
else
  redis.call('HDEL', turns, input.worker)
end

local flat = {}
for name, value in pairs(pace) do flat[#flat + 1], flat[#flat + 2] = name, value end
redis.call('HSET', pace_key(input.host), unpack(flat))
redis.call('PEXPIRE', pace_key(input.host), FORGET + math.max(0, pace.paused_until - now))
return reply
