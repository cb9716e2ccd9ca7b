"""What extraction finds on a page, or in the answer to a route."""

from dataclasses import dataclass, field
from typing import Literal

from crawler.items import Comment, Product

Kind = Literal["listing", "product", "comments", "other"]


@dataclass(frozen=True, slots=True)
class Route:
    """An address that holds more reviews or products, and the name of the source that can read it."""

    source: str
    url: str
    is_guess: bool = field(default=False, compare=False)  # nothing on the page names this address
    continues: bool = field(default=False, compare=False)  # it begins after the product page's own reviews


@dataclass(slots=True, kw_only=True)
class Page:
    kind: Kind = "other"
    product: Product | None = None
    product_urls: list[str] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    next_url: str | None = None
    review_routes: list[Route] = field(default_factory=list)
    obstacle: str | None = None  # why this is not the page asked for: a CAPTCHA, a login wall, a soft 404
    needs_rendering: bool = False


class UnexpectedAnswer(Exception):
    """A route answered with something other than what its source reads."""


@dataclass(slots=True, kw_only=True)
class Answer:
    comments: list[Comment] = field(default_factory=list)
    product_urls: list[str] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)  # what to fetch next
    declared: int | None = None  # the total that the answer states
    others: int = 0  # reviews of other products, which are left out but count towards `declared`
    limit: str | None = None  # a vendor's limit that keeps the rest out of reach
    obstacle: str | None = None
    needs_rendering: bool = False  # a page of reviews that a script has yet to fill
