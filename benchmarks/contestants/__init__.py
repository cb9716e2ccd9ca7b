"""The peers. Each is run as `python -m benchmarks.contestants.NAME SEARCH_URL DATABASE`."""

CONCURRENCY = 64  # what our `fast` profile allows one host
