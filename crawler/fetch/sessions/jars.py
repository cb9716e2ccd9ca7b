"""Which cookie jar a request uses."""

from functools import lru_cache
from hashlib import blake2b
from urllib.parse import urlsplit

from cachetools import FIFOCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from crawler.domains import registered_domain
from crawler.fetch.sessions.jar import SharedJar
from crawler.fetch.sessions.meta import jar_name
from crawler.frontier.lease import current_lease
from crawler.frontier.per_crawler import PerCrawler
from crawler.frontier.worker import Worker
from crawler.urls import origin_of

_JARS_IN_MEMORY = 10_000
_USUAL_PORTS = (None, 80, 443)


def cookie_site(url: str) -> str:
    """The registered domain, beyond which no cookie reaches, and any unusual port."""
    return _site_of_origin(origin_of(url))


@lru_cache(maxsize=_JARS_IN_MEMORY)
def _site_of_origin(origin: str) -> str:
    parts = urlsplit(origin)
    domain = registered_domain(parts.hostname or "")
    return domain if parts.port in _USUAL_PORTS else f"{domain}:{parts.port}"


class Jars(PerCrawler):
    """A jar holds one site's cookies, so that a worker reads only those of the sites that it crawls."""

    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        # Other projects keep Scrapy's meaning: cookies expire, cross ports, and last for the process.
        self.is_for_shops = self._worker.role.joins
        self._jars: FIFOCache[tuple[str, str], SharedJar] = FIFOCache(_JARS_IN_MEMORY)
        self._claims = 0
        self._worker.on_claim.append(self._count_claim)

    def for_request(self, request: Request) -> SharedJar:
        if self.is_for_shops:
            site = cookie_site(request.url)
        else:
            site = registered_domain(urlparse_cached(request).hostname or "")
        return self._jar((site, jar_name(request)), self._run())

    async def current(self, request: Request) -> SharedJar:
        """The jar, with every cookie that was set before this worker's latest claim."""
        await self._worker.joined.wait()
        jar = self.for_request(request)
        await jar.refresh(self._claims)
        return jar

    def _jar(self, name: tuple[str, str], run: int) -> SharedJar:
        earlier = self._jars.get(name)
        if earlier is not None and run in (earlier.run, 0):
            return earlier
        digest = blake2b(name[1].encode(), digest_size=8).hexdigest()
        jar = SharedJar(self._worker.job, run, f"{name[0]}:{digest}", is_for_shop=self.is_for_shops)
        if earlier is not None and not self.is_for_shops:  # such as from a login in the spider's start()
            jar.inherit(earlier)
        self._jars[name] = jar
        return jar

    def _run(self) -> int:
        snapshot = self._worker.snapshot
        if lease := current_lease():
            return lease.run
        return snapshot.run if snapshot.state == "running" else 0

    def _count_claim(self) -> None:
        self._claims += 1
