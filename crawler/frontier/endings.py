"""Decides how a lease ends: done, skipped, failed, or back in the queue."""

import os
import random
import ssl
from dataclasses import dataclass
from typing import Any, Final, Literal

from scrapy.exceptions import (
    CannotResolveHostError,
    CloseSpider,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    IgnoreRequest,
)
from scrapy.settings import BaseSettings
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.response import response_status_message

from crawler.frontier import entries
from crawler.frontier.lease import Lease
from crawler.frontier.verdicts import WAY_IN, Fail, GiveUp, Postpone, Refused, Skip, TryAgain, Verdict
from crawler.urls import without_secrets

REFUSALS: Final = "crawler_refusals"  # meta key: how often the page was answered with 429

_MOST_REFUSALS = 12
_BACKOFF_FACTOR = 3
_LONGEST_BACKOFF = 600
_LONGEST_REASON = 300
_NETWORK_ERRORS = (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
)


@dataclass(frozen=True, slots=True)
class Ending:
    lease: Lease
    outcome: Literal["done", "failed", "skipped", "again"]
    reason: str = ""
    body: bytes | None = None  # if it has changed
    delay: float = 0
    error: BaseException | None = None  # that failed it

    def for_commit(self) -> dict[str, Any]:
        """See lua/commit.lua. A page that will run again leaves only its sightings and count of attempts."""
        lease, final, done = self.lease, self.outcome != "again", self.outcome == "done"
        return {
            "token": lease.token,
            "outcome": self.outcome,
            "reason": self.reason,
            "body": b"" if done else self.body or lease.body,
            "delay_ms": round(self.delay * 1000),
            "aliases": lease.aliases if done else [],
            "found": lease.found if final else [],
            "cut_short": lease.past_the_limit if final else [],
            "hosts": lease.named_hosts,
            "records": b"\n".join(lease.records) if final else b"",
            "notes": lease.sightings + (lease.notes if final else []),
            "waiters": lease.waiters if final else [],
            "give_up": isinstance(self.error, GiveUp),
            "tally": dict(lease.tally) if final else {},
        }


class RetryPolicy:
    def __init__(self, settings: BaseSettings) -> None:
        self._backoff = settings.getfloat("CRAWLER_RETRY_BACKOFF")

    def ending(self, lease: Lease) -> Ending:
        produced = bool(lease.found or lease.items)
        error = lease.error or lease.item_error or (None if produced else lease.fetch_error)
        match error:
            case None:
                return Ending(lease, "done")
            case Refused():
                return self._refused(lease, error)
            case Postpone():
                return Ending(lease, "again", delay=error.seconds)
            case CloseSpider():
                return Ending(lease, "again")
            case Skip():
                return Ending(lease, "skipped", describe(error))
            case TryAgain():
                return self._try_again(lease, error)
            case Fail() | HttpError():
                return self.failed(lease, error)
            case IgnoreRequest():
                return self._ignored(lease, error)
        # RetryMiddleware has had its say on a download. A callback that raised after its first item
        # would only hand the same items to the pipelines again.
        if lease.fetch_error or (lease.error and lease.items):
            return self.failed(lease, error)
        return self._try_again(lease, error)

    def retry(self, lease: Lease, attempt: int, reason: str = "") -> Ending:
        delay = min(self._backoff * _BACKOFF_FACTOR ** min(attempt - 1, 20), _LONGEST_BACKOFF)
        body = entries.with_meta(lease.body, retry_times=attempt)
        return Ending(lease, "again", reason, body, delay * random.uniform(1, 1.25))

    def failed(self, lease: Lease, error: BaseException) -> Ending:
        # With its counters cleared, so that `failed --retry` gives it a full set of tries.
        body = entries.with_meta(lease.body, retry_times=0, **{REFUSALS: 0}) if lease.request else None
        return Ending(lease, "failed", describe(error), body, error=error)

    def _try_again(self, lease: Lease, error: BaseException) -> Ending:
        if lease.is_last_try or not lease.request:
            return self.failed(lease, error)
        return self.retry(lease, lease.request.meta.get("retry_times", 0) + 1, describe(error))

    def _refused(self, lease: Lease, error: Refused) -> Ending:
        refusals = (lease.request.meta.get(REFUSALS, 0) if lease.request else 0) + 1
        if refusals >= _MOST_REFUSALS:
            return self.failed(lease, error)
        return Ending(lease, "again", body=entries.with_meta(lease.body, **{REFUSALS: refusals}))

    def _ignored(self, lease: Lease, error: IgnoreRequest) -> Ending:
        """Scrapy's own middlewares end a request this way, some with its URL in the message."""
        message = str(error)
        if message.startswith("max redirections"):
            return self.failed(lease, Fail("redirects without end"))
        if "DOWNLOAD_MAXSIZE" in message:
            return self.failed(lease, Fail("larger than DOWNLOAD_MAXSIZE once unpacked"))
        return Ending(
            lease, "skipped", message.partition(": ")[0][:_LONGEST_REASON] or "ignored by a middleware"
        )


def describe(error: BaseException) -> str:
    """One line for the failed list."""
    if isinstance(error, HttpError) and error.response.status == 430:  # Shopify's
        return f"HTTP 430, a block: {WAY_IN}"
    if isinstance(error, HttpError):
        return f"HTTP {response_status_message(error.response.status)}"
    if isinstance(error, _NETWORK_ERRORS) and (words := _plain_words(error)):
        return words
    text = " ".join(str(error).split())
    if not isinstance(error, Verdict) and not type(error).__module__.startswith("crawler."):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    return without_secrets(text)[:_LONGEST_REASON]


def _plain_words(error: BaseException) -> str | None:
    """For the usual network errors, whose own messages are a library's, and differ from page to page."""
    if isinstance(error, DownloadTimeoutError):
        return "timed out: it took longer than DOWNLOAD_TIMEOUT"
    if isinstance(error, CannotResolveHostError):
        return "no such host"
    while error.__cause__:
        error = error.__cause__
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"bad certificate: {error.verify_message}"
    if isinstance(error, ssl.SSLError):
        return f"no secure connection: {error.reason}"
    return os.strerror(error.errno).lower() if isinstance(error, OSError) and error.errno else None
