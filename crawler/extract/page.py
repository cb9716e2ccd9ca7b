"""What extraction finds on a page."""

from dataclasses import dataclass, field
from typing import Literal

from crawler.items import Comment, Product

Kind = Literal["listing", "product", "comments", "other"]


@dataclass(frozen=True, slots=True)
class Route:
    """An address that holds more reviews or products, and the name of the source that can read it."""

    source: str
    url: str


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
