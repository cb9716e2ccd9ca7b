"""Answers requests from the cache, and stores a response once its page has proved good."""

import time
from dataclasses import replace
from typing import Final, NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.settings import BaseSettings

from crawler.fetch.cache.entry import Entry
from crawler.fetch.cache.location import open_storage
from crawler.fetch.cache.pending import store_when_done
from crawler.fetch.cache.policy import Policy
from crawler.fetch.cache.sessions import SessionView
from crawler.frontier.lease import current_lease
from crawler.frontier.per_crawler import Component
from crawler.frontier.verdicts import Fail
from crawler.frontier.worker import Worker
from crawler.urls import without_keys

# Meta keys.
NOT_BEFORE: Final = "crawler_not_before"  # a time: what was fetched earlier is stale
FROM_THIS_RUN: Final = "crawler_from_this_run"  # any copy that this run may have read will do, however old
READ_ONLY: Final = "crawler_read_only"  # a POST that only asks, such as a search, and is cached like a GET
FETCHED: Final = "crawler_fetched"  # see `fetched_at`
_LOOKUP: Final = "crawler_cache_lookup"

INCOMPLETE: Final = "incomplete"  # a response's flag: it is used again only when nothing may be fetched

# What a 304 says of the page anew.
_RENEWED = (b"Age", b"Cache-Control", b"Date", b"Etag", b"Expires", b"Last-Modified", b"Set-Cookie")


class _Lookup(NamedTuple):
    view: SessionView
    stale: Entry | None = None
    is_own: bool = False  # the stale entry is of this session
    conditions: tuple[bytes, ...] = ()  # the headers that were added to the request


def fetched_at(response: Response) -> float:
    """When the site really sent this response, or last confirmed it."""
    return float(response.meta.get(FETCHED) or time.time())


def is_offline(settings: BaseSettings) -> bool:
    """Whether pages come from the cache alone."""
    return settings.getbool("HTTPCACHE_ENABLED") and settings.getbool("HTTPCACHE_IGNORE_MISSING")


class CacheMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._offline = is_offline(crawler.settings)
        self._worker.on_join.append(self._open)

    async def process_request(self, request: Request) -> Response | None:
        request.meta.pop(FETCHED, None)
        self._end_lookup(request)
        await self._worker.joined.wait()
        is_safe = request.method in ("GET", "HEAD") or request.meta.get(READ_ONLY)
        if is_safe and request.meta.get("dont_cache") and not self._offline:
            return None
        view = SessionView(self._crawler, request)
        if not is_safe and (first := view.close()):
            self._storage.delete(first)
        if not is_safe or view.is_closed or not self._policy.may_cache(request):
            self._miss(request)
            return None
        found = list(filter(None, await self._storage.get(view.keys(offline=self._offline))))
        own = [entry for entry in found if view.owns(entry, offline=self._offline)]
        entry = max(own or found, key=lambda entry: entry.fetched, default=None)
        if entry and own and (self._offline or self._is_fresh(request, entry)):
            self._count("hit")
            view.join(entry)
            request.meta[FETCHED] = entry.fetched
            return entry.response(request)
        self._miss(request, is_of_another_session=bool(found))
        if entry is None or _must_fetch(request, entry):
            request.meta[_LOOKUP] = _Lookup(view)
            return None
        conditions = entry.conditions()
        if not own:  # an ETag stands for one variant of a page, but a date for all of them
            conditions.pop(b"If-Modified-Since", None)
        request.headers.update(conditions)
        request.meta[_LOOKUP] = _Lookup(view, entry, bool(own), tuple(conditions))
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        if (lookup := self._end_lookup(request)) is None:
            return response
        view, stale = lookup.view, lookup.stale
        now = request.meta[FETCHED] = time.time()
        if stale and response.status == 304:
            self._count("revalidate")
            confirmed = _confirmed(stale, response, now, keeps_cookies=not view.sent_cookies)
            response = confirmed.response(request)
            self._store_when_done(request, view, confirmed)
        elif stale and lookup.is_own and self._policy.stands_in(request, stale, response):
            view.join(stale)
            request.meta[FETCHED] = stale.fetched
            response = stale.response(request)
        elif self._policy.may_store(request, response):
            headers, flags = dict(response.headers.items()), list(response.flags)
            entry = Entry(now, without_keys(request.url), response.status, headers, response.body, flags)
            self._store_when_done(request, view, entry)
        else:
            view.begin_session(response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._end_lookup(request)

    def _is_fresh(self, request: Request, entry: Entry) -> bool:
        if _must_fetch(request, entry) or entry.fetched <= request.meta.get(NOT_BEFORE, 0):
            return False
        if request.meta.get(FROM_THIS_RUN) and (lease := current_lease()):
            started = lease.run / 1000
            if self._policy.could_be_fresh(entry, started):
                return True
        return self._policy.is_fresh(request, entry)

    def _miss(self, request: Request, *, is_of_another_session: bool = False) -> None:
        # Offline, every page is looked for as rendered too, and most never were.
        if not (self._offline and "playwright" in request.meta):
            self._count("miss")
        if self._offline:
            lack = "cached only from another session" if is_of_another_session else "not in the cache"
            raise Fail(f"{lack}, and HTTPCACHE_IGNORE_MISSING forbids fetching it")

    @staticmethod
    def _end_lookup(request: Request) -> _Lookup | None:
        """Leaves nothing on the request for a redirect or a spider to copy."""
        lookup: _Lookup | None = request.meta.pop(_LOOKUP, None)
        for name in lookup.conditions if lookup else ():
            request.headers.pop(name, None)
        return lookup

    def _store_when_done(self, request: Request, view: SessionView, entry: Entry) -> None:
        key = view.label(entry)
        store_when_done(request, lambda: None if view.is_closed else self._storage.put(key, entry))

    def _count(self, event: str) -> None:
        self._crawler.stats.inc_value(f"httpcache/{event}")
        if lease := current_lease():
            lease.count(f"cache_{event}")

    async def _open(self) -> None:
        self._policy = Policy(self._crawler.settings)
        self._storage = open_storage(self._crawler)
        self._worker.on_leave.append(self._storage.close)


def _must_fetch(request: Request, entry: Entry) -> bool:
    """A page may be on its retry because of what this very entry holds."""
    return INCOMPLETE in entry.flags or bool(request.meta.get("retry_times"))


def _confirmed(stale: Entry, answer: Response, now: float, *, keeps_cookies: bool) -> Entry:
    """The entry after a 304. Its old cookies must not replace those of a session that is under way."""
    headers = {
        name: values for name, values in stale.headers.items() if keeps_cookies or name != b"Set-Cookie"
    }
    headers |= {name: answer.headers.getlist(name) for name in _RENEWED if name in answer.headers}
    session = stale.session if keeps_cookies and "Set-Cookie" not in answer.headers else ""
    return replace(stale, fetched=now, headers=headers, session=session)
