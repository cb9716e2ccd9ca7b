"""What every task has: a way into the queue, what to do with its page, and what a failure means."""

from typing import TYPE_CHECKING, Any, ClassVar, Final

import msgspec
from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from crawler.domains import same_shop
from crawler.fetch.absences import GONE_STATUSES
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

    async def run(self, visit: "Visit", response: Response) -> None:
        """Emits the page's records and requests. It may raise a verdict, even after emitting some."""
        raise NotImplementedError

    async def failed(self, visit: "Visit", error: BaseException) -> None:
        """For a page that was not fetched, or has an error's status.

        The page fails with this error, unless the task emits something in its place or raises a verdict.
        """
        has_fallback, status = visit.fall_back(), status_of(error)
        # A fallback makes up for a page that is not there, but not for one that broke and could be retried.
        is_made_up_for = has_fallback and (status < 500 if status else isinstance(error, Fail))
        if isinstance(error, HttpError) and status in _OBSTACLE_STATUSES:
            await visit.name_obstacle(error, is_made_up_for=is_made_up_for)
        elif has_fallback and not is_made_up_for:
            raise as_verdict(error)

    def may_redirect(self, asked: str, target: str) -> bool:
        return same_shop(asked, target)

    def fallback(self, visit: "Visit") -> Request | None:
        """The next best way to the same products, for when this page is of no use."""
        return None


def as_verdict(error: BaseException) -> Skip | Fail:
    return error if isinstance(error, Skip) else Fail(describe(error))


def status_of(error: BaseException) -> int | None:
    return error.response.status if isinstance(error, HttpError) else None


def is_gone(error: BaseException) -> bool:
    return status_of(error) in GONE_STATUSES


def is_forbidden(error: BaseException) -> bool:
    return isinstance(error, Skip) and str(error) == FORBIDDEN


def is_off_site(error: BaseException) -> bool:
    return isinstance(error, Skip) and str(error) == NothingThere.OFF_SITE


def is_absent(error: BaseException) -> bool:
    """Whether a page cannot be had at all. A plain Fail is a miss in the cache of an offline run."""
    return is_forbidden(error) or type(error) is Fail or is_gone(error)
