"""In an incremental run, tells when all of a product's new reviews have been read.

New reviews are told by their dates. If they do not add up to the growth of the declared count, because one
was also removed or is dated earlier, or the list is not newest first, the route is read to its end.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from crawler.items import Comment


class Stored(NamedTuple):
    """A product's reviews after an earlier run that got them all."""

    total: int
    last_day: str
    on_that_day: int


class Recent(NamedTuple):
    """The reviews from the day of the last stored one on, as a route counts them down."""

    since: str  # that day
    left: int
    reached: str = ""  # the day of the last review read

    def after(self, days: Sequence[str]) -> Self | None:
        """After a page with reviews of these days. None if the count cannot be relied on."""
        if not days:
            return self
        in_order = [self.reached, *days] if self.reached else list(days)
        if not all(days) or in_order != sorted(in_order, reverse=True):
            return None
        later = self._replace(left=self.left - sum(day >= self.since for day in days), reached=days[-1])
        return None if later.are_read and later.left else later

    @property
    def are_read(self) -> bool:
        return bool(self.reached) and self.reached < self.since


def days_of(comments: Sequence[Comment]) -> tuple[str, ...]:
    """The day of each review, or an empty text."""
    return tuple((each.published or "")[: len("2024-03-05")] for each in comments)
