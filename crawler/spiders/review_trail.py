"""What a request for reviews carries: where it is along its route, and what was promised of it."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, Self

from scrapy import Request

from crawler.extract.page import Route
from crawler.items import Comment, Product
from crawler.spiders.base import request_for


@dataclass(frozen=True, slots=True, kw_only=True)
class Trail:
    """Its fields are the request's `cb_kwargs`, and so part of a queued job's format."""

    product: str
    source: str = "html"
    fallbacks: Sequence[Sequence[Any]] = ()  # the fields of each route that is left, the best first
    failed: Sequence[Any] = ()  # the URL and context of the first request that a fallback has to make up for
    uncounted: Product | None = None  # the product, while no total has been declared
    declared: int = 0
    shown: int = 0  # on the product's page
    read: int = 0  # along this route
    size: int = 0  # of the previous page
    before: int = 0  # a digest of the previous page
    repeats: int = 0
    promised: bool = False  # there must be reviews here
    spare: bool = False  # nothing is known to be missing without this page
    shown_days: Sequence[str] = ()  # in an incremental run, of the reviews on the product's page
    # The day of the last stored review, how many from that day on are yet to come, and the day last read.
    since: Sequence[Any] = ()
    cut: Comment | None = None  # the review whose whole text this page is fetched for

    def begin(self, routes: Sequence[Route]) -> Request:
        """The first page of the first of these routes."""
        route, *others = routes
        is_linked = route.continues and self.shown and not route.is_guess
        trail = replace(
            self,
            source=route.source,
            fallbacks=[astuple(each) for each in others],
            read=self.shown if route.continues else 0,
            size=0,
            before=0,
            repeats=0,
            promised=bool(is_linked) or self.shown < self.declared,
            spare=not is_linked and (self.shown == self.declared if self.declared else route.is_guess),
        )
        return trail.request(route.url)

    def make_up_for(self, url: str) -> Self:
        """The trail with this page noted as failed. The fallback must at least get further than it did."""
        own = replace(self, fallbacks=(), failed=())
        return replace(
            self,
            failed=self.failed or (url, own.context),
            declared=max(self.declared, self.read + self.promised),
        )

    def next_route(self) -> Request | None:
        """The next fallback. With none left, the page that failed is asked for again, to fail visibly."""
        if self.fallbacks:
            return replace(self, since=()).begin([Route(*fields) for fields in self.fallbacks])
        return Trail(**self.failed[1]).request(self.failed[0], dont_filter=True) if self.failed else None

    def request(self, url: str, meta: dict[str, Any] | None = None, *, dont_filter: bool = False) -> Request:
        request = request_for("comments", url, meta, **self.context)
        # A fallback may lead through pages already seen, and even to the one that failed.
        request.dont_filter = dont_filter or bool(self.failed)
        return request

    @property
    def context(self) -> dict[str, Any]:
        context = {name: value for name in self.__slots__ if (value := getattr(self, name))}
        if self.source == "html":
            del context["source"]
        return context
