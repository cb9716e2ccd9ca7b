"""Answers requests from the cache, and stores a response once its page has proved good."""

import time
from hashlib import blake2b
from typing import Final, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.utils.datatypes import LocalCache

from crawler.data_folder import private_subfolder
from crawler.fetch.cache.disk import DiskShelf
from crawler.fetch.cache.entry import FORMAT, Entry
from crawler.fetch.cache.pending import store_when_done
from crawler.fetch.cache.shared import RedisShelf
from crawler.fetch.cache.shelf import BatchedShelf, Shelf
from crawler.fetch.cache.visitors import Visitor
from crawler.frontier.entries import host_of
from crawler.frontier.lease import current_lease
from crawler.frontier.verdicts import Fail
from crawler.frontier.worker import Worker

# Meta keys.
NOT_BEFORE: Final = "crawler_not_before"  # a time: what was fetched earlier is stale
FROM_THIS_RUN: Final = "crawler_from_this_run"  # any copy that this run may have read will do, however old
READ_ONLY: Final = "crawler_read_only"  # a POST that only asks, such as a search, and is cached like a GET
_FETCHED: Final = "crawler_fetched"
_LOOKUP: Final = "crawler_cache_lookup"

INCOMPLETE: Final = "incomplete"  # a response's flag: it is used again only when nothing may be fetched

_PARTIAL = frozenset({"dataloss", "download_stopped"})
_GOOD = frozenset({200, 203, 301, 302, 303, 307, 308})
# Request headers that do not choose the page. Any other might be a login, such as X-Api-Key.
_INCIDENTAL = frozenset((b"Accept-Encoding", b"Cookie", b"Proxy-Authorization", b"Referer", b"User-Agent"))


def fetched_at(response: Response) -> float:
    """When the site really sent this response, or last confirmed it."""
    return float(response.meta.get(_FETCHED) or time.time())


class CacheMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        if not settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._fresh_for = settings.getfloat("HTTPCACHE_EXPIRATION_SECS") or float("inf")
        self._offline = settings.getbool("HTTPCACHE_IGNORE_MISSING")
        self._good = _GOOD - {int(code) for code in settings.getlist("HTTPCACHE_IGNORE_HTTP_CODES")}
        self._visitors: LocalCache[tuple[object, str], Visitor] = LocalCache(100_000)
        self._worker.on_join.append(self._open)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        request.meta.pop(_FETCHED, None)
        await self._worker.joined.wait()
        visitor = self._visitor(request)
        visitor.note_request(request)
        is_safe = request.method in ("GET", "HEAD") or request.meta.get(READ_ONLY)
        if not is_safe and not visitor.has_posted:
            visitor.has_posted = True
            for key in visitor.given.values():  # or they would hand out a session that is now logged in
                self._shelf.put(key, None)
        if request.meta.get("dont_cache") or visitor.has_posted:
            return None
        key = self._key(request, visitor, with_cookies="Cookie" in request.headers)
        packed = await self._shelf.get(key)
        if packed is None and self._offline and not visitor.brought:
            # Whether the site's cookies had arrived by this page can differ from run to run.
            packed = await self._shelf.get(
                self._key(request, visitor, with_cookies="Cookie" not in request.headers)
            )
        entry = Entry.unpack(packed) if packed else None
        if entry and (INCOMPLETE in entry.flags or request.meta.get("retry_times")) and not self._offline:
            entry = None
        now = self._worker.snapshot.run / 1000 if request.meta.get(FROM_THIS_RUN) else time.time()
        oldest = max(now - self._fresh_for, request.meta.get(NOT_BEFORE, 0))
        if entry and (self._offline or entry.fetched > oldest):
            self._count("hit")
            request.meta[_FETCHED] = entry.fetched
            response = entry.response(request)
            visitor.note_response(response, key)
            return response
        # Offline, every page is looked for as rendered too, and most never were.
        if not (self._offline and request.meta.get("playwright")):
            self._count("miss")
        if self._offline:
            raise Fail("not in the cache, and HTTPCACHE_IGNORE_MISSING forbids fetching it")
        request.meta[_LOOKUP] = (key, entry)
        request.headers.update(entry.conditions() if entry else {})
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        key, stale = self._end_lookup(request)
        if "cached" not in response.flags:
            self._visitor(request).note_response(response, key)
        if not key:
            return response
        now = request.meta[_FETCHED] = time.time()
        if stale and response.status == 304:
            self._count("revalidate")
            stale.fetched = now
            if "Set-Cookie" in response.headers:
                stale.headers[b"Set-Cookie"] = response.headers.getlist("Set-Cookie")
            self._store_when_done(request, key, stale)
            return stale.response(request)
        if response.status in self._good and _PARTIAL.isdisjoint(response.flags):
            self._store_when_done(request, key, Entry.of(response, now))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._end_lookup(request)

    @staticmethod
    def _end_lookup(request: Request) -> tuple[str, Entry | None]:
        """Leaves nothing on the request for a redirect or a spider to copy."""
        key, stale = request.meta.pop(_LOOKUP, ("", None))
        for name in stale.conditions() if stale else ():
            request.headers.pop(name, None)
        return key, stale

    def _store_when_done(self, request: Request, key: str, entry: Entry) -> None:
        store_when_done(request, lambda: self._shelf.put(key, entry.pack()))

    def _visitor(self, request: Request) -> Visitor:
        name = (request.meta.get("cookiejar"), host_of(request))
        if name not in self._visitors:
            self._visitors[name] = Visitor()
        return self._visitors[name]

    def _key(self, request: Request, visitor: Visitor, *, with_cookies: bool) -> str:
        headers = sorted(
            (name, values) for name, values in request.headers.items() if name not in _INCIDENTAL
        )
        parts = (
            FORMAT,
            self._crawler.request_fingerprinter.fingerprint(request),
            headers,
            bool(request.meta.get("playwright")),
            visitor.identity(self._worker.options.get("entry", "")) if with_cookies else None,
        )
        return blake2b(repr(parts).encode(), digest_size=16).hexdigest()

    def _count(self, event: str) -> None:
        self._crawler.stats.inc_value(f"httpcache/{event}")
        if lease := current_lease():
            lease.count(f"cache_{event}")

    async def _open(self) -> None:
        settings = self._crawler.settings
        max_bytes = int(settings.getfloat("HTTPCACHE_MAX_MB") * 2**20)
        shelf: Shelf
        if url := settings.get("HTTPCACHE_REDIS_URL"):
            shelf = RedisShelf(url, max_bytes)
        else:
            shelf = DiskShelf(private_subfolder(settings, settings["HTTPCACHE_DIR"]), max_bytes)
        self._shelf = BatchedShelf(shelf)
        self._worker.on_leave.append(self._shelf.close)
