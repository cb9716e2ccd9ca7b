"""What every task has: a way into the queue, what to do with its page, and what a failure means."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, ClassVar, Final

import msgspec
from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from crawler.domains import same_shop
from crawler.fetch.absences import GONE_STATUSES as GONE_STATUSES
from crawler.fetch.robots import FORBIDDEN
from crawler.frontier.endings import describe
from crawler.frontier.entries import STAGE, new_request
from crawler.frontier.verdicts import Fail, Skip
from crawler.shops.skips import NothingThere

if TYPE_CHECKING:
    from crawler.spiders.tasks.visit import Visit

KIND: Final = "task"  # the key of a request's cb_kwargs that names its task

_OBSTACLE_STATUSES = (401, 403, 405, 503)


class Task(msgspec.Struct, frozen=True, omit_defaults=True, tag_field=KIND):
    """A task's tag and fields are its request's `cb_kwargs`, and so part of a queued job's format."""

    stage: ClassVar[str] = "search"

    def request(self, url: str, meta: dict[str, Any] | None = None, **fields: Any) -> Request:
        return new_request(url, meta={STAGE: self.stage, **(meta or {})}, cb_kwargs=self.packed(), **fields)

    def packed(self) -> dict[str, Any]:
        packed: dict[str, Any] = msgspec.to_builtins(self, enc_hook=str)
        return packed

    def run(self, visit: "Visit", response: Response) -> AsyncIterator[Any]:
        """Yields the page's records and requests. It may raise a verdict, even after yielding some."""
        raise NotImplementedError

    def failed(self, visit: "Visit", error: BaseException) -> Any:
        """For a page that was not fetched, or has an error's status. Yielding anything makes up for it."""
        has_fallback = visit.fall_back()
        status = status_of(error)
        # A fallback makes up for a page that is not there, but not for one that broke and could be retried.
        is_made_up_for = has_fallback and (status < 500 if status else isinstance(error, Fail))
        if isinstance(error, HttpError) and status in _OBSTACLE_STATUSES:
            return visit.name_obstacle(error, is_made_up_for=is_made_up_for)
        if not has_fallback:
            return visit.failure
        if not is_made_up_for:
            raise error if isinstance(error, Skip) else Fail(describe(error))
        return None

    def may_redirect(self, asked: str, target: str) -> bool:
        return same_shop(asked, target)

    def fallback(self, visit: "Visit") -> Request | None:
        """The next best way to the same products, for when this page is of no use."""
        return None


def status_of(error: BaseException) -> int | None:
    return error.response.status if isinstance(error, HttpError) else None


def is_forbidden(error: BaseException) -> bool:
    return isinstance(error, Skip) and str(error) == FORBIDDEN


def is_off_site(error: BaseException) -> bool:
    return isinstance(error, Skip) and str(error) == NothingThere.OFF_SITE


def is_absent(error: BaseException) -> bool:
    """Whether a page cannot be had at all. A plain Fail is a miss in the cache of an offline run."""
    return is_forbidden(error) or type(error) is Fail or status_of(error) in GONE_STATUSES
