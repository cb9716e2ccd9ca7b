"""In an incremental run, ends a product's route once all its new reviews have been read.

New reviews are told by their dates. If they do not add up to the growth of the declared count, because one
was also removed or is dated earlier, or the list is not newest first, the route is read to its end.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scrapy import Request

from crawler.items import Comment
from crawler.spiders.review_trail import Trail


class Stored(NamedTuple):
    """A product's reviews after an earlier run that got them all."""

    total: int
    last_day: str
    on_that_day: int


def only_new(request: Request, stored: Stored) -> Request | None:
    """A request for reviews, changed to stop at the stored ones. None if the product's page had the rest."""
    trail = Trail(**request.cb_kwargs)
    if trail.cut or trail.declared <= stored.total:
        return request
    days = list(trail.shown_days)
    recent = trail.declared - stored.total + stored.on_that_day
    trail = replace(trail, shown_days=(), since=(stored.last_day, recent, ""))
    # WordPress shows the newest page, with the oldest of its reviews first.
    later = after_page(trail, days[::-1] if days == sorted(days) and not trail.read else days)
    if later is None:
        return None
    return (later if trail.read else trail).request(request.url)


def after_page(trail: Trail, days: Sequence[str]) -> Trail | None:
    """The trail after a page with reviews of these days, or None if no new review is left."""
    if not (trail.since and days):
        return trail
    last_day, left, before = trail.since
    in_order = [before, *days] if before else list(days)
    if not all(days) or in_order != sorted(in_order, reverse=True):
        return replace(trail, since=())
    left -= sum(day >= last_day for day in days)
    if days[-1] >= last_day:
        return replace(trail, since=(last_day, left, days[-1]))
    return replace(trail, since=()) if left else None


def days_of(comments: Sequence[Comment]) -> list[str]:
    """The day of each review, or an empty text."""
    return [(each.published or "")[: len("2024-03-05")] for each in comments]
