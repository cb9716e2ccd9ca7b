"""A page of a product's reviews, and the other routes to them if it fails."""

from collections.abc import Iterator, Sequence
from typing import Any, Self
from zlib import crc32

from msgspec.structs import replace
from scrapy import Request
from scrapy.http import Response

from crawler.domains import same_shop
from crawler.extract.page import Route
from crawler.frontier.endings import describe
from crawler.frontier.entries import NEWS
from crawler.frontier.verdicts import Absent, Fail, Skip, TryAgain, Unavailable
from crawler.items import Comment, Product
from crawler.parsing.reading import Purpose, Reading
from crawler.shops.skips import NEEDS_A_BROWSER, NothingThere
from crawler.spiders.tasks.new_reviews import Recent, Stored, days_of
from crawler.spiders.tasks.task import Task, is_gone
from crawler.spiders.tasks.twins import Twins, twins_after
from crawler.spiders.tasks.unfinished_reviews import emit_reviews
from crawler.spiders.tasks.visit import Visit, fail_if_incomplete
from crawler.store.reviews.similarity import is_named

# Past its last page, a shop may send that page again for ever. But a page also comes twice when
# a whole page of new reviews pushes the rest along, so one repeat is not yet the end.
_REPEATS_AT_THE_END = 2
_REMOVED_SOURCES = ("loox",)  # a job that an earlier version queued may name them
_NO_REVIEWS = "a page that should have reviews has none"


class ReviewsTask(Task, frozen=True, tag="reviews"):
    """A page along one route to a product's reviews, with what the earlier pages lead us to expect."""

    stage = "comments"

    product: str
    source: str = "html"
    fallbacks: tuple[Route, ...] = ()  # the routes that are left, the best first
    broken: "tuple[str, ReviewsTask] | None" = None  # the first page that a fallback has to make up for
    uncounted: Product | None = None  # the product, while no total has been declared
    declared: int = 0
    shown: int = 0  # on the product's page
    read: int = 0  # along this route
    size: int = 0  # of the previous page
    before: int = 0  # a digest of the previous page
    repeats: int = 0
    last_shown: tuple[int, ...] = ()  # a digest of each review on the previous page
    read_twice: int = 0  # of `read`; a product's JSON-LD has the same few reviews on every page
    promised: bool = False  # there must be reviews here
    spare: bool = False  # nothing is known to be missing without this page
    shown_days: tuple[str, ...] = ()  # in an incremental run, of the reviews on the product's page
    recent: Recent | None = None  # in an incremental run, the reviews that may be new
    twins: Twins | None = None

    def request(self, url: str, meta: dict[str, Any] | None = None, **fields: Any) -> Request:
        # A fallback may lead through pages already seen, and even to the one that failed.
        return super().request(url, meta, **({"dont_filter": bool(self.broken)} | fields))

    def begin(self, routes: Sequence[Route]) -> Request:
        """The first page of the first of these routes."""
        route, *others = routes
        is_linked = route.continues and self.shown and not route.is_guess
        return replace(
            self,
            source=route.source,
            fallbacks=tuple(others),
            read=self.shown if route.continues else 0,
            size=0,
            before=0,
            repeats=0,
            last_shown=self.last_shown if route.continues and not self.size else (),
            read_twice=0,
            twins=self.twins if route.continues and not self.size else None,
            promised=bool(is_linked) or self.shown < self.declared,
            spare=not is_linked and (self.shown == self.declared if self.declared else route.is_guess),
        ).request(route.url)

    def only_new(self, stored: Stored) -> Self | None:
        """The task, changed to stop at the stored reviews. None if the product's page had the rest."""
        if self.declared <= stored.total:
            return self
        recent, days = (
            Recent(stored.last_day, self.declared - stored.total + stored.on_that_day),
            self.shown_days,
        )
        # WordPress shows the newest page, with the oldest of its reviews first.
        later = recent.after(days[::-1] if list(days) == sorted(days) and not self.read else days)
        if later and later.are_read:
            return None
        return replace(self, shown_days=(), recent=later if self.read else recent)

    async def run(self, visit: Visit, response: Response) -> None:
        try:
            reading = await self._read(visit, response)
        except (Skip, Fail, TryAgain) as error:
            raise self._skip_for(visit, error) or error from None
        if self.uncounted and reading.declared:
            self.uncounted.review_count = reading.declared
            self.uncounted.sources["review_count"] = "reviews"
            visit.emit(self.uncounted)
        comments = reading.page.comments
        recent = self.recent and self.recent.after(days_of(comments))
        twins = twins_after(self.twins, comments)
        if self.declared and reading.declared not in (None, self.declared):
            twins = None  # a new review may have pushed one on to the next page
        is_whole = self.read + len(comments) + reading.others == max(self.declared, reading.declared or 0)
        is_last = all(route.is_guess for route in reading.page.review_routes)
        copies = twins.beside(comments) if twins and is_whole and is_last else []
        emit_reviews(visit, reading, self.source, copies)
        if not (recent and recent.are_read):
            visit.emit(*replace(self, recent=recent, twins=twins)._onward(reading))
        reading.shortfall = reading.shortfall or reading.limit
        fail_if_incomplete(reading)

    async def failed(self, visit: Visit, error: BaseException) -> None:
        if skip := self._skip_for(visit, error):
            raise skip
        await super().failed(visit, error)

    def may_redirect(self, asked: str, target: str) -> bool:
        """A review vendor's page may redirect anywhere, but the shop's own must stay with the shop."""
        return not same_shop(asked, self.product) or same_shop(asked, target)

    async def _read(self, visit: Visit, response: Response) -> Reading:
        """Raises unless the page is what was promised."""
        if self.source in _REMOVED_SOURCES:
            raise Skip(f"{self.source} is no longer read")
        if visit.leads_home:  # whose testimonials are not this product's reviews
            is_owed = self.promised and self.read < self.declared
            raise TryAgain(NothingThere.LEADS_HOME) if is_owed else Absent(NothingThere.LEADS_HOME)
        # More than were declared means that the count is of something else, and proves nothing.
        left = self.declared - self.read if self.declared > self.read else None
        purpose = Purpose("route", source=self.source, product_url=self.product, reviews_left=left)
        reading = await visit.read(response, purpose)
        if self.promised and not (reading.page.comments or reading.others or reading.shortfall):
            if reading.page.needs_rendering:
                raise Skip(NEEDS_A_BROWSER)
            # A product may count ratings that have no text, and then its list rightly says that it is empty.
            says_that_is_all = reading.declared == 0 and (not self.size or self.read >= self.declared)
            if not says_that_is_all:
                raise (TryAgain if response.body.strip() else Unavailable)(_NO_REVIEWS)
        return reading

    def _onward(self, reading: Reading) -> Iterator[Request]:
        """The route's next page, or another route if this one has ended short."""
        comments, routes = reading.page.comments, reading.page.review_routes
        said = [f"{c.review_id} {c.author} {c.published} {c.rating} {c.body}" for c in comments]
        digest = crc32("".join(said).encode(errors="replace"))
        repeats = self.repeats + 1 if comments and digest == self.before else 0
        size = len(comments) + reading.others
        read, declared = self.read + (0 if repeats else size), max(self.declared, reading.declared or 0)
        last_shown = _digests(comments) if self.fallbacks and self.source.startswith("html") else ()
        later = replace(
            self,
            read=read,
            declared=declared,
            size=size,
            before=digest,
            repeats=repeats,
            last_shown=last_shown,
            read_twice=self.read_twice + (0 if repeats else len({*last_shown} & {*self.last_shown})),
            shown_days=(),
            uncounted=None if reading.declared or size else self.uncounted,
        )
        if routes and repeats < _REPEATS_AT_THE_END:
            for route in routes:
                # This ends a pager that goes round. The count of fallbacks tells one route from another.
                page = digest if comments else route.url
                news = f"{self.product} {self.source} {len(self.fallbacks)} {page} {repeats}"
                # A page shorter than the one before it was the last, whatever the total says.
                promised = read < declared and size >= self.size if route.is_guess else read != declared
                spare = route.is_guess and read == declared
                yield replace(later, promised=promised, spare=spare).request(route.url, {NEWS: [news]})
        elif read - later.read_twice < declared or not (size or self.before):  # as of an abandoned widget
            fallbacks = self.fallbacks
            if self.source.startswith("html") and self.before:
                # The shop's own list has been read to its end, and another link to it would show no more.
                fallbacks = tuple(route for route in fallbacks if not route.source.startswith("html"))
            if request := replace(later, fallbacks=fallbacks)._next_route():
                yield request

    def _skip_for(self, visit: Visit, error: BaseException) -> Skip | None:
        """Emits the next route, if there is one. Returns a Skip if this page then need not fail."""
        # Far along a route, one more try is cheaper than beginning another.
        if isinstance(error, TryAgain) and self.size and not self.spare and not visit.lease.is_last_try:
            return None
        if self.size and not self.promised and (is_gone(error) or self.spare):
            return Skip(f"past the last page of reviews: {describe(error)}")
        has_failed = not (isinstance(error, Skip) or self.spare)
        if has_failed and not self.fallbacks:
            return None
        if request := (self._broken_at(visit.asked_url) if has_failed else self)._next_route():
            visit.emit(request)
        if isinstance(error, Skip):
            return error
        return Skip(f"{describe(error)}; {'another route was taken' if request else 'no review is missing'}")

    def _broken_at(self, url: str) -> Self:
        """With this page noted as failed. The fallback must at least get further than it did."""
        return replace(
            self,
            broken=self.broken or (url, replace(self, fallbacks=())),
            declared=max(self.declared, self.read + self.promised),
        )

    def _next_route(self) -> Request | None:
        """The next fallback. With none left, the page that failed is asked for again, to fail visibly."""
        if self.fallbacks:
            return replace(self, recent=None).begin(self.fallbacks)
        return self.broken[1].request(self.broken[0], dont_filter=True) if self.broken else None


def _digests(comments: Sequence[Comment]) -> tuple[int, ...]:
    """Of the reviews with a name: two strangers may well write the same."""
    named = (f"{each.author} {each.body}" for each in comments if is_named(each.author))
    return tuple(crc32(each.encode(errors="replace")) for each in named)


def emit_reviews_and_route(visit: Visit, reading: Reading) -> None:
    """The reviews on a product's page, and the request for the rest."""
    page, product = reading.page, reading.page.product
    if page.review_routes:
        is_incremental = visit.options.get("incremental", "0") != "0"
        task = ReviewsTask(
            product=product.url if product else visit.request.url,
            uncounted=product if product and not product.review_count else None,
            declared=(product and product.review_count) or 0,
            shown=len(page.comments),
            shown_days=days_of(page.comments) if is_incremental else (),
            last_shown=_digests(page.comments) if page.review_routes[1:] else (),
            twins=twins_after(None, page.comments),
        )
        visit.emit(task.begin(page.review_routes))
    emit_reviews(visit, reading)
