"""What extraction finds on a page, or in the answer to a route."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Literal, NamedTuple

from crawler.items import Comment, Product

Kind = Literal["listing", "product", "comments", "other"]


class Obstacle(StrEnum):
    """What stands in for the page that was asked for."""

    CAPTCHA = "CAPTCHA"
    BLOCK = "block page"
    LOGIN = "login wall"
    SOFT_404 = "soft 404"
    ERROR = "error page"
    BLANK = "blank page"


@dataclass(frozen=True)  # with slots too, it would be slow to unpickle
class Route:
    """An address that holds more reviews or products, and the name of the source that can read it."""

    source: str
    url: str
    is_guess: bool = field(default=False, compare=False)  # nothing on the page names this address
    continues: bool = field(default=False, compare=False)  # it begins after the product page's own reviews


@dataclass(frozen=True, slots=True)
class Total:
    """The number of results that a listing declares, over all its pages."""

    count: int
    is_exact: bool = True  # not "about 1,000"
    before: int | None = None  # how many are on earlier pages, if the page says

    def ends_with(self, shown: int) -> bool:
        """Whether a page of so many is the last. Only a range proves it: "20 products" may count one page."""
        return self.before is not None and self.before + shown >= self.count


class Kinship(IntEnum):
    """How a link stands to the category that shows it."""

    NONE = 0
    POSSIBLE = 1  # it is in the page's own content, and a breadcrumb may prove it a subcategory
    SUBCATEGORY = 2


class CategoryLink(NamedTuple):
    url: str
    kinship: Kinship
    label: str = ""


class Search(NamedTuple):
    """The request that a browser would send for a search."""

    url: str
    body: str | None = None  # of a POST
    is_the_box: bool = False  # it only asks for the page that has the search box


@dataclass(slots=True, kw_only=True)
class Page:
    kind: Kind = "other"
    product: Product | None = None
    product_urls: list[str] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    next_url: str | None = None
    total: Total | None = None
    review_routes: list[Route] = field(default_factory=list)
    obstacle: str | None = None  # an Obstacle, or the limit that the page is past
    is_gone: bool = False  # it says that its product is no longer sold
    fits_layout: bool | None = None  # None where there is no layout for its kind of page
    has_unread_variants: bool = False  # it offers a choice, such as of sizes, and `offers` is empty
    reasons: dict[str, list[str]] = field(default_factory=dict)  # why each value won, for `extract`
    needs_rendering: bool = False


class UnexpectedAnswer(Exception):
    """A route answered with something other than what its source reads."""


@dataclass(slots=True, kw_only=True)
class ReviewPage:
    comments: list[Comment] = field(default_factory=list)
    product_urls: list[str] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)  # what to fetch next
    declared: int | None = None  # the total that the answer states
    others: int = 0  # reviews of other products, which are left out but count towards `declared`
    limit: str | None = None  # a vendor's limit that keeps the rest out of reach
    obstacle: str | None = None
    needs_rendering: bool = False  # a page of reviews that a script has yet to fill
