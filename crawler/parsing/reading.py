"""What a worker asks the pool to read, and what comes back."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from w3lib.encoding import html_to_unicode

from crawler.extract.page import Page, Route
from crawler.items import Comment


class Body(NamedTuple):
    url: str
    content_type: str
    data: bytes

    @property
    def html(self) -> str:
        return html_to_unicode(self.content_type, self.data, url=self.url)[1]


class Purpose(NamedTuple):
    """Why a page was fetched."""

    kind: Literal["start", "listing", "product", "route"]
    site: str | None = None  # the text of a rules file
    query: str | None = None  # of a start page: it is wanted only for its search form
    source: str = "html"  # of a route
    product_url: str = ""  # of a route


@dataclass(slots=True)
class Reading:
    page: Page  # of a route, `review_routes` is what to fetch next
    declared: int | None = None  # the number of reviews that a route states
    others: int = 0  # as in Answer
    limit: str | None = None  # as in Answer
    search_url: str | None = None
    catalogue: Route | None = None
    may_hide_reviews: bool = False  # it declares more than it shows or leads to, and has scripts

    @property
    def is_empty(self) -> bool:
        page = self.page
        return not (page.product or page.product_urls or page.comments or self.search_url)

    @property
    def found(self) -> frozenset[Hashable]:
        """Stands for everything of value, so that two readings of one page can be compared."""
        page, product = self.page, self.page.product
        parts = {
            "product": product,
            "price": product and product.price is not None,
            "next": page.next_url and page.product_urls,
            "routes": page.review_routes,
            "search": self.search_url,
        }
        reviews = (key for key, _ in keyed(page.comments))
        return frozenset([*(name for name, part in parts.items() if part), *page.product_urls, *reviews])

    def take_in(self, later: "Reading") -> None:
        """Adds a later state of the same page."""
        page = self.page
        page.product = page.product or later.page.product
        page.product_urls = list(dict.fromkeys(page.product_urls + later.page.product_urls))
        page.comments = list((dict(keyed(page.comments)) | dict(keyed(later.page.comments))).values())
        page.next_url, page.review_routes = later.page.next_url, later.page.review_routes
        if page.product:  # a scripted pager may change the page's address
            for comment in page.comments:
                comment.product_url = page.product.url


def keyed(comments: list[Comment]) -> Iterator[tuple[Hashable, Comment]]:
    """A review keeps its key when its text is unfolded, and look-alikes have one each."""
    seen: Counter[Hashable] = Counter()
    for comment in comments:
        key = (comment.author, comment.published, comment.rating, comment.title, (comment.body or "")[:40])
        seen[key] += 1
        yield (*key, seen[key]), comment
