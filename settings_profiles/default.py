"""Polite and safe. docs/settings.md explains each setting."""

from crawler import __version__

CRAWLER_PROFILE = ""
REDIS_URL = None
STORE_URL = None
CRAWLER_WRITER = True

# Read where a run is seeded; they travel with the job.
CRAWLER_DOMAINS: list[str] = []
CRAWLER_SEEN_ERROR_RATE = 0.0

USER_AGENT = f"fleet-crawler/{__version__}"
ROBOTSTXT_OBEY = True
ROBOTSTXT_PARSER = "crawler.fetch.robots_parser.RobotsParser"
# No Accept-Language: a shop then answers in its own language and currency.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}

# For the whole fleet, on each host.
DOWNLOAD_DELAY = 0.05
DOWNLOAD_DELAY_JITTER = 0.0
CONCURRENT_REQUESTS_PER_DOMAIN = 6
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.5
AUTOTHROTTLE_TARGET_CONCURRENCY = 4.0

# For each worker.
CONCURRENT_REQUESTS = 32
CRAWLER_POOL_SIZE = None
CRAWLER_POOL_TIMEOUT = 30.0
CRAWLER_TEMPLATES = True
CRAWLER_PLATFORMS = True
CRAWLER_CPU_STEPS: list[str] = []
CRAWLER_BLOCKING_STEPS: list[str] = []
CRAWLER_STEP_THREADS = 16
CRAWLER_RENDER_TABS = 4
CRAWLER_RENDER_RECYCLE = 200
CRAWLER_RENDER_STEPS = 300
ASYNCIO_EVENT_LOOP = "uvloop.Loop"

RETRY_TIMES = 3

HTTPCACHE_ENABLED = True
HTTPCACHE_EXPIRATION_SECS = 300
HTTPCACHE_DIR = "cache"
HTTPCACHE_MAX_MB = 1024
HTTPCACHE_REDIS_URL = None
HTTPCACHE_IGNORE_MISSING = False

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = 16 * 2**20
DOWNLOAD_WARNSIZE = 0
URLLENGTH_LIMIT = 8000
CRAWLER_PRIVATE_HOSTS: list[str] = []
# Both listen on a port and run Python for whoever connects.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "WARNING"
WARN_ON_GENERATOR_RETURN_VALUE = False
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"  # the frontier names each failed page itself
CRAWLER_PROGRESS_SECONDS = 10.0
CRAWLER_DASHBOARD_TOKEN = None
CRAWLER_WORKER_PAGES_PER_SECOND = 50.0  # what autoscaling expects of one worker
FEED_EXPORT_ENCODING = "utf-8"
