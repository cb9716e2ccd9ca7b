#!lua flags=no-cluster,allow-oom
-- The facts that the run would leave for the writer if it ended now.
-- In:  job, run.
-- Out: JSON; see shared/ending.lua.
--use ending

return ending_facts('running')
