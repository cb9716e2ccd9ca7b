"""The routes to a product's reviews, and the pages that they lead to."""

from collections.abc import AsyncIterator, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any
from zlib import crc32

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawler.extract.finish import CutText
from crawler.frontier.endings import describe
from crawler.frontier.entries import NEWS
from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import Fail, Postpone, Skip, TryAgain, Unavailable
from crawler.items import Comment
from crawler.parsing.page_reader import Result
from crawler.parsing.reading import Purpose, Reading
from crawler.shops.skips import NothingThere
from crawler.spiders.new_reviews import after_page, days_of
from crawler.spiders.pages import PageSpider, asked_url, leads_home
from crawler.spiders.review_trail import Trail

# Past its last page, a shop may send that page again for ever. But a page also comes twice when
# a whole page of new reviews pushes the rest along, so one repeat is not yet the end.
_REPEATS_AT_THE_END = 2
_REMOVED_SOURCES = ("loox",)  # a job that an earlier version queued may name them
_GONE = (404, 410)
_NO_REVIEWS = "a page that should have reviews has none"
_NO_WHOLE_TEXT = "the page that a shortened review links to does not hold it"


class ReviewPages(PageSpider):
    def review_output(self, response: Response, result: Result) -> Iterator[Any]:
        """The reviews on a product's page, and the request for the rest."""
        page = result.reading.page
        product = page.product
        if page.review_routes:
            is_incremental = page_lease().options.get("incremental", "0") != "0"
            yield Trail(
                product=product.url if product else response.url,
                uncounted=deepcopy(product) if product and not product.review_count else None,
                declared=(product and product.review_count) or 0,
                shown=len(page.comments),
                shown_days=days_of(page.comments) if is_incremental else (),
            ).begin(page.review_routes)
        yield from _whole(page.comments)

    async def parse_reviews(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        trail = Trail(**context)
        if trail.cut:
            async for comment in self._whole_text(response, trail.cut):
                yield comment
            return
        try:
            result = await self._read_route(response, trail)
        except (Skip, Fail, TryAgain) as error:
            raise self._excused(error, trail, asked_url(response)) or error from None
        reading = result.reading
        if trail.uncounted and reading.declared:
            trail.uncounted.review_count = reading.declared
            trail.uncounted.sources["review_count"] = "reviews"
            yield trail.uncounted
        unfinished = after_page(trail, days_of(reading.page.comments)) if trail.since else trail
        # This is worked out before a pipeline can change a review.
        onward = list(_onward(unfinished, reading)) if unfinished else []
        for output in (*_whole(reading.page.comments), *onward):
            yield output
        result.shortfall = result.shortfall or reading.limit
        self.conclude(result)

    def on_failure(self, failure: Failure) -> Any:
        request, error = failure.request, failure.value  # type: ignore[attr-defined]
        if not _is_for_reviews(request) or isinstance(error, Postpone | TryAgain):
            return super().on_failure(failure)
        assert error
        trail = Trail(**request.cb_kwargs)
        if trail.cut:
            return _kept_cut(trail.cut, error)
        if excuse := self._excused(error, trail, request.meta.get("redirect_urls", [request.url])[0]):
            raise excuse
        return super().on_failure(failure)

    async def _read_route(self, response: Response, trail: Trail) -> Result:
        """Raises unless the page is what was promised."""
        if trail.source in _REMOVED_SOURCES:
            raise Skip(f"{trail.source} is no longer read")
        if leads_home(response):  # whose testimonials are not this product's reviews
            is_owed = trail.promised and trail.read < trail.declared
            raise TryAgain(NothingThere.LEADS_HOME) if is_owed else Skip(NothingThere.LEADS_HOME)
        result = await self.read(response, Purpose("route", source=trail.source, product_url=trail.product))
        reading = result.reading
        if trail.promised and not (reading.page.comments or reading.others or result.shortfall):
            if reading.page.needs_rendering:
                raise Skip("it needs a browser, and render is never")
            # A product may count ratings that have no text, and then its list rightly says that it is empty.
            says_that_is_all = reading.declared == 0 and (not trail.size or trail.read >= trail.declared)
            if not says_that_is_all:
                raise (TryAgain if response.body.strip() else Unavailable)(_NO_REVIEWS)
        return result

    def _excused(self, error: BaseException, trail: Trail, url: str) -> Skip | None:
        """Takes the next route, and gives the reason why this page need not fail, if there is one."""
        # Far along a route, one more try is cheaper than beginning another.
        if isinstance(error, TryAgain) and trail.size and not trail.spare and not page_lease().is_last_try:
            return None
        is_gone = isinstance(error, HttpError) and error.response.status in _GONE
        if trail.size and not trail.promised and (is_gone or trail.spare):
            return Skip(f"past the last page of reviews: {describe(error)}")
        has_failed = not (isinstance(error, Skip) or trail.spare)
        if has_failed and not trail.fallbacks:
            return None
        if request := (trail.make_up_for(url) if has_failed else trail).next_route():
            self.crawler.engine.crawl(request)
        if isinstance(error, Skip):
            return error
        return Skip(f"{describe(error)}; {'another route was taken' if request else 'no review is missing'}")

    async def _whole_text(self, response: Response, cut: Comment) -> AsyncIterator[Comment]:
        try:
            purpose = Purpose("route", source=f"whole:{cut.body}", product_url=cut.product_url)
            result = await self.read(response, purpose)
            if not result.reading.page.comments:
                raise TryAgain(_NO_WHOLE_TEXT)
        except (Fail, TryAgain) as error:
            if isinstance(error, Fail) or page_lease().is_last_try:
                yield cut
            raise
        (whole,) = result.reading.page.comments
        yield replace(cut, body=whole.body, reply=cut.reply or whole.reply)


def _is_for_reviews(request: Request | None) -> bool:
    return bool(request and page_lease().stage == "comments" and "product" in request.cb_kwargs)


def _whole(comments: Sequence[Comment]) -> Iterator[Comment | Request]:
    """A review that was cut short travels with the request for its whole text, so that it is given once."""
    for comment in comments:
        if type(body := comment.body) is CutText:
            cut = replace(comment, body=str(body))
            yield Trail(product=cut.product_url, cut=cut).request(body.url, dont_filter=True)
        else:
            yield comment


def _kept_cut(cut: Comment, error: BaseException) -> Iterator[Comment]:
    yield cut
    raise error if isinstance(error, Skip) else Fail(describe(error))


def _onward(trail: Trail, reading: Reading) -> Iterator[Request]:
    """The route's next page, or another route if this one has ended short."""
    comments, routes = reading.page.comments, reading.page.review_routes
    said = [f"{c.review_id} {c.author} {c.published} {c.rating} {c.body}" for c in comments]
    digest = crc32("".join(said).encode(errors="replace"))
    repeats = trail.repeats + 1 if comments and digest == trail.before else 0
    size = len(comments) + reading.others
    read, declared = trail.read + (0 if repeats else size), max(trail.declared, reading.declared or 0)
    uncounted = None if reading.declared or size else trail.uncounted
    later = partial(
        replace,
        trail,
        read=read,
        declared=declared,
        size=size,
        before=digest,
        repeats=repeats,
        shown_days=(),
        uncounted=uncounted,
    )
    if routes and repeats < _REPEATS_AT_THE_END:
        for route in routes:
            # This ends a pager that goes round. The count of fallbacks tells one route from another.
            page = digest if comments else route.url
            news = f"{trail.product} {trail.source} {len(trail.fallbacks)} {page} {repeats}"
            # A page shorter than the one before it was the last, whatever the total says.
            promised = read < declared and size >= trail.size if route.is_guess else read != declared
            spare = route.is_guess and read == declared
            yield later(promised=promised, spare=spare).request(route.url, {NEWS: [news]})
    elif read < declared or not (size or trail.before):  # such as a widget that the shop has stopped using
        fallbacks = trail.fallbacks
        if trail.source.startswith("html") and trail.before:
            # The shop's own list has been read to its end, and another link to it would show no more.
            fallbacks = [each for each in fallbacks if not each[0].startswith("html")]
        if request := later(fallbacks=fallbacks).next_route():
            yield request
