"""The name of every Redis key. The Lua scripts get a function for each: QUEUE is `queue_key(...)`."""

from typing import Final

# Stamped on each job. Raise it when a key, an entry or a record changes shape, and migrate.
FORMAT: Final = 3

# Shared by all jobs.
JOBS: Final = "crawler:jobs"  # set of names
WORKERS: Final = "crawler:workers"  # hash: worker -> its last heartbeat
PRESENCE: Final = "crawler:presence"  # sorted set: worker, by when it counts as dead
PACE: Final = "crawler:pace:{host}"  # hash: the host's delay, brake and pause
TURNS: Final = "crawler:turns:{host}"  # hash: worker -> its requests in flight and its place in line
ROBOTS: Final = "crawler:robots:{origin}"  # hash: the file, or who is fetching it
TEMPLATES: Final = "crawler:templates:{shop}:{reader}"  # left by format 2, and expires in 30 days
LOGS: Final = "crawler:logs"  # capped stream: the workers' warnings and errors

# One job, across its runs.
JOB: Final = "crawler:job:{job}"  # hash: format, run, state, run-wide options, store
RECORDS: Final = "crawler:job:{job}:records"  # stream: one entry for each page, until it is stored
WRITER: Final = "crawler:job:{job}:writer"  # string: the elected writer, as a lock that expires
WORKER_OPTIONS: Final = "crawler:job:{job}:worker-options"  # hash: worker that brought no pages -> JSON
ENDINGS: Final = "crawler:job:{job}:endings"  # list: how runs ended, until that is stored

# What a run has to report. Kept until the next run starts.
RUN: Final = "crawler:job:{job}:{run}:"
COUNTS: Final = RUN + "counts"  # hash: "stage:outcome" -> pages
TALLY: Final = RUN + "tally"  # hash: totals that pages bring along, such as cache hits
FAILED: Final = RUN + "failed"  # the dead-letter list: entries with their reason
REJECTED: Final = RUN + "rejected"  # list of the records that the database refused, with its reason
SKIP_COUNTS: Final = RUN + "skip-counts"  # hash: reason -> pages
SKIPPED: Final = RUN + "skipped"  # list: the first few pages skipped for each reason
SKIP_KINDS: Final = RUN + "skip-kinds"  # set of "stage:reason"
SCOPE: Final = RUN + "scope"  # hash: stage -> a checksum of its start pages
SEEDERS: Final = RUN + "seeders"  # sorted set: who is still adding start pages, by deadline
HEALTH: Final = RUN + "health"  # hash: host that is down or given up -> JSON
NOTES: Final = RUN + "notes:{name}"  # set: what pages have noted under this name
KEPT_NOTES: Final = RUN + "kept-notes"  # set: the names of the notes that are not freed with the work

# What a run works with. Freed when it ends.
WORK: Final = RUN + "work:"
GROUP: Final = WORK + "group:{id}"  # hash: one command's options, namespace, page budget and scope
GROUP_TALLY: Final = WORK + "group-tally:{id}"  # hash: its share of TALLY
GROUP_NAMES: Final = WORK + "group-names"  # hash: a digest of a command or a part of it -> group
LEVELS: Final = WORK + "levels:{stage}"  # sorted set of the priorities in use
LANES: Final = WORK + "lanes:{stage}:{priority}"  # sorted set: host, by when its turn comes
QUEUE: Final = WORK + "queue:{stage}:{priority}:{host}"  # list of entries
DELAYED: Final = WORK + "delayed"  # sorted set: entry, by its not-before time
PARKED: Final = WORK + "parked:{stage}"  # list of entries that wait until nothing else does
PARKED_SEEN: Final = WORK + "parked-seen"  # set of their fingerprints
RELEASED: Final = WORK + "released:{stage}"  # list: a wave of parked entries on its way into the lanes
SERVED: Final = WORK + "served"  # set of the stages that have had a worker
NOTE_WAITERS: Final = WORK + "note-waiters:{name}"  # list of entries that wait for those notes
SUSPECTS: Final = WORK + "suspects:{stage}"  # list of entries that workers died holding
LEASES: Final = WORK + "leases"  # hash: token -> entry
DEADLINES: Final = WORK + "deadlines"  # sorted set: token, by when it expires
SEEN: Final = WORK + "seen:{bucket}"  # set of 64-bit fingerprints
SEEN_SIZE: Final = WORK + "seen"  # hash: members, buckets, error_rate
BLOOM: Final = WORK + "bloom:{layer}"  # string of bits, in place of the sets
STARTS: Final = WORK + "starts"  # set of the fingerprints of start requests that pass the seen-set
CANARIES: Final = WORK + "canaries"  # hash: host -> a page that it has served well
RENDERING: Final = WORK + "rendering"  # hash: "host stage" -> whether its pages gain from a browser
KNOWN: Final = WORK + "known"  # hash: for an incremental run, what is stored of each product
ONCE: Final = WORK + "once"  # hash: what one worker has found out for all, and who is at work on what
AHEAD: Final = WORK + "ahead:{digest}"  # string that expires: a response that was fetched before its turn
NAMED_HOSTS: Final = WORK + "named-hosts"  # set: the hosts of the start pages
START_HOSTS: Final = WORK + "start-hosts"  # hash: the same with their ports -> the latest group there
COOKIES: Final = WORK + "cookies:{jar}"  # hash: one site's cookies in one jar, and their version
LOGIN: Final = WORK + "login:{account}"  # hash: who is logging in, and how the last attempt ended

# In the cache's own Redis.
CACHE_ENTRY: Final = "crawler:cache:entry:{digest}"  # string
CACHE_AGES: Final = "crawler:cache:ages"  # sorted set: digest, by when it was stored
CACHE_SIZES: Final = "crawler:cache:sizes"  # hash: digest -> bytes, and their total
