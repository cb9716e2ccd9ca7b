"""What every source gives back."""

from dataclasses import dataclass, field

from crawler.extract.page import Route
from crawler.items import Comment


class UnexpectedAnswer(Exception):
    """A route answered with something other than what its source reads."""


@dataclass(slots=True, kw_only=True)
class Answer:
    comments: list[Comment] = field(default_factory=list)
    product_urls: list[str] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)  # what to fetch next
    declared: int | None = None  # the total that the answer states
    obstacle: str | None = None
