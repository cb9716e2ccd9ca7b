"""Follows each leased page through Scrapy, and collects on its lease whatever comes of it."""

import logging
from contextvars import copy_context

from scrapy import Request, signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from crawler.frontier import entries
from crawler.frontier.endings import Ending, RetryPolicy, describe
from crawler.frontier.entries import QueueEntry
from crawler.frontier.lease import CURRENT, Lease, current_lease
from crawler.frontier.start_requests import StartFingerprints, once_only
from crawler.frontier.verdicts import OFF_SITE, Fail
from crawler.frontier.worker import Worker

logger = logging.getLogger(__name__)

_SKIP_SEEN_ONCE = "skip_dupefilter_once"  # Scrapy's meta key


class PageTracker:
    def __init__(self, crawler: Crawler, worker: Worker) -> None:
        assert crawler.spider
        self._crawler = crawler
        self._spider = crawler.spider
        self._worker = worker
        self._held = worker.held
        self._policy = RetryPolicy(crawler.settings)
        self._retries = crawler.settings.getint("RETRY_TIMES") * crawler.settings.getbool("RETRY_ENABLED")
        self._starts = StartFingerprints()
        # By identity and not through meta, which spiders copy from one request to the next.
        self._in_engine: dict[Request, Lease] = {}
        self._redirected: Lease | None = None
        crawler.signals.connect(self._count_item, signals.item_scraped)
        crawler.signals.connect(self._note_item_error, signals.item_error)

    def begin(self, lease: Lease) -> None:
        lease.entry_maker, lease.retries = self._found, self._retries
        try:
            if lease.body.startswith(entries.FEED_MARKER):
                copy_context().run(self._read_feed_entry, lease)
                return
            lease.request = entries.to_request(lease.body, lease.priority, self._spider)
        except Exception as error:
            self._worker.end(self._policy.failed(lease, error))
        else:
            lease.request.errback = lease.request.errback or self._worker.role.errback
            self._held.ready.append(lease)

    def next_request(self) -> Request | None:
        """Also makes its lease the current one, for the download that the engine starts next."""
        while self._held.ready:
            lease = self._held.ready.popleft()
            if lease.request and not lease.ended:
                CURRENT.set(lease)
                self._in_engine[lease.request] = lease
                return lease.request
        CURRENT.set(None)
        return None

    def collect(self, request: Request) -> bool:
        if (lease := self._redirected) and request is lease.request:
            self._redirected = None
            self._held.ready.appendleft(lease)
            return True
        lease = current_lease()
        if lease is None and (stale := CURRENT.get()) and stale.lost:
            return False  # whoever holds the page now will find this again
        try:
            found = self._found(request, lease)
        except (TypeError, ValueError) as error:
            if lease is None:
                logger.error("Cannot queue %s: %s", request, error)
            else:
                lease.error = Fail(f"it found a request that cannot be queued: {error}")
            return False
        (lease.found if lease else self._worker.unseeded).append(found)
        if lease is None:
            self._worker.wake()
        return True

    def lease_of(self, request: Request) -> Lease | None:
        lease = self._in_engine.pop(request)
        if lease.ended:
            return None
        self._held.mark_fetched(lease)
        self._worker.wake()
        return lease

    def replaced(self, lease: Lease, successor: Request) -> None:
        assert lease.request
        attempt = successor.meta.get("retry_times", 0)
        if attempt > lease.request.meta.get("retry_times", 0):
            # The page as it was queued, since the retry's own dont_filter would lift the offsite filter.
            self._worker.end(self._policy.retry(lease, attempt))
            return
        successor.meta.pop(_SKIP_SEEN_ONCE, None)
        # A redirect stays here and passes the seen-set: a cookie bounce returns to a page already seen.
        lease.request, self._redirected = successor, lease
        self._crawler.engine.crawl(successor)
        if self._redirected:
            self._redirected = None
            self._worker.end(Ending(lease, "skipped", OFF_SITE))
        else:
            lease.aliases.append(self._fingerprint(successor, lease.stage))

    def scraped(self, lease: Lease) -> None:
        ending = self._policy.ending(lease)
        if ending.outcome == "again" and ending.reason:
            logger.debug("Will retry %s: %s", lease.request, ending.reason)
        if not self._worker.review_ending(ending):
            self._worker.end(ending)

    def _read_feed_entry(self, lease: Lease) -> None:
        CURRENT.set(lease)
        requests = list(self._worker.start_requests.requests_from(lease))
        if not requests:
            raise Fail("the spider made no request of this feed entry")
        for request in requests:
            lease.named_hosts.append(entries.host_of(request))
            self._crawler.engine.crawl(request)
        self._worker.end(
            Ending(lease, "failed", describe(lease.error)) if lease.error else Ending(lease, "done")
        )

    def _found(self, request: Request, parent: Lease | None) -> QueueEntry:
        stage = request.meta.get(entries.STAGE) or (parent.stage if parent else self._worker.role.start_stage)
        for name, value in parent.inherited.items() if parent else ():
            request.meta.setdefault(name, value)
        if not (request.meta.pop(_SKIP_SEEN_ONCE, False) or request.dont_filter):
            fingerprint = self._fingerprint(request, stage)
        elif parent:
            fingerprint = ""
        elif request.meta.get("is_start_request"):
            fingerprint = self._starts.next_for(self._fingerprint(request, stage))
        else:
            fingerprint = once_only()
        return entries.from_request(request, stage, fingerprint, self._spider)

    def _fingerprint(self, request: Request, stage: str) -> str:
        scope = stage + request.meta.get(entries.EDITION, "")
        return entries.short_fingerprint(self._crawler.request_fingerprinter.fingerprint(request), scope)

    def _count_item(self) -> None:
        if lease := current_lease():
            lease.items += 1

    def _note_item_error(self, failure: Failure) -> None:
        if lease := current_lease():
            lease.item_error = lease.item_error or failure.value
