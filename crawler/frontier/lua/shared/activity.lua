-- How long a run has worked, and when it last stood still, so that a resumed run knows what has gone stale.
local LONGEST_WORKING_GAP, NOTABLE_STOP = 60000, 3600000
-- A run that has worked for longer cannot have all its pages fresh at once, and would never end if it tried.
local LONG_RUN = 12 * 3600000

local function activity()
  local stored = redis.call('HMGET', job_key(), 'active_at', 'worked', 'stopped_at', 'stopped_for')
  local active_at, worked = tonumber(stored[1]) or now, tonumber(stored[2]) or 0
  local stopped_at, stopped_for, gap = tonumber(stored[3]) or 0, tonumber(stored[4]) or 0, now - active_at
  if gap > math.min(stopped_for, NOTABLE_STOP) then stopped_at, stopped_for = active_at, gap end
  return worked + (gap < LONGEST_WORKING_GAP and gap or 0), stopped_at, stopped_for
end

local function note_activity()
  local worked, stopped_at, stopped_for = activity()
  redis.call('HSET', job_key(), 'active_at', now, 'worked', worked, 'stopped_at', stopped_at, 'stopped_for', stopped_for)
end

-- Whether the group has pages from before a stop of more than `longest_stop` milliseconds.
local function is_stale(group, longest_stop)
  if not (longest_stop and group.begun) then return false end
  local worked, stopped_at, stopped_for = activity()
  return worked < LONG_RUN and stopped_for > longest_stop and tonumber(group.begun) <= stopped_at
end
