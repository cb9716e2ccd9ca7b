"""About how many requests a crawl would take, and how long at the shop's pace."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from crawler.extract.finish import CutText
from crawler.extract.layout import SAMPLE_PRODUCTS
from crawler.monitor.hosts import HostPace
from crawler.parsing.reading import Entry, Reading

_CHECKS_OF_A_LIST = 3  # product pages that a platform's list is set against
_OTHER_PAGES = 2  # robots.txt and the start page
_REVIEWS_ON_A_PAGE = 10  # where the sample has seen no page of them


class Size(NamedTuple):
    products: int
    bound: Literal["exactly", "about", "at least"]
    declared: int | None = None  # by the shop itself
    is_scaled_up: bool = False  # from some of its categories or sitemaps


class Estimate(NamedTuple):
    requests: int
    seconds: float


@dataclass
class Extent:
    """What the sample shows of the pages that a crawl has to read."""

    size: Size
    platform: str | None = None
    rows: dict[str, Entry] = field(default_factory=dict)  # of the platform's list, by `product_part`
    listing_pages: int = 0
    list_pages: int = 0  # of the platform's list, if a crawl would read it
    quoted: float = 0  # the share of the products whose price a trusted list or card gives
    review_pages: float = 0  # for each product

    def requests(self) -> dict[str, int]:
        products = self.size.products
        lists = _OTHER_PAGES + self.listing_pages + self.list_pages
        checks = _CHECKS_OF_A_LIST if self.list_pages else SAMPLE_PRODUCTS
        return {
            "crawl": lists + round(products * (1 + self.review_pages)),
            "only_prices": lists + min(products, checks + round(products * (1 - self.quoted))),
        }


def review_pages_each(products: Sequence[Reading], review_pages: Sequence[Reading]) -> float:
    paged = (*review_pages, *(each for each in products if each.page.review_routes))
    on_a_page = max((len(each.page.comments) for each in paged), default=0) or _REVIEWS_ON_A_PAGE
    pages = 0
    for page in (each.page for each in products):
        if page.product and page.review_routes:
            route, declared = page.review_routes[0], page.product.review_count or 0
            left = declared - len(page.comments) * route.continues if declared > len(page.comments) else 0
            pages += max(math.ceil(left / on_a_page), not declared)
    # Where a list shortens its reviews, each of those has a page for its whole text.
    reviews = [review for each in review_pages or products for review in each.page.comments]
    cut = sum(isinstance(each.body, CutText) for each in reviews) / max(1, len(reviews))
    declared = sum(each.page.product.review_count or 0 for each in products if each.page.product)
    return (pages + cut * declared) / max(1, len(products))


def seconds_for_each(pace: HostPace, most_a_second: float) -> float:
    """With one request at a time, as under Crawl-delay, the rest begins when the answer has come."""
    answer = pace.response_seconds or 0
    if pace.at_once == 1 and "Crawl-delay" in pace.why:
        return pace.seconds_between + answer
    return max(pace.seconds_between, answer / (pace.at_once or 1), 1 / most_a_second)
