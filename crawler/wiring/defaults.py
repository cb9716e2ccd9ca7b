"""The frontier's settings, which every project on the add-on has."""

DEFAULTS = {
    "CRAWLER_DATA_DIR": "crawl-data",
    "CRAWLER_JOB": None,
    "CRAWLER_KEEP_WAITING": False,
    "CRAWLER_LEASE_SECONDS": 20.0,
    "CRAWLER_LIVENESS_FILE": None,
    "CRAWLER_LOG_JSON": False,
    "CRAWLER_MAX_BACKLOG": 2000,
    "CRAWLER_OUTAGE_TIMEOUT": 900.0,
    "CRAWLER_PAGE_TIMEOUT": 600.0,
    "CRAWLER_RETRY_BACKOFF": 0.4,
}
