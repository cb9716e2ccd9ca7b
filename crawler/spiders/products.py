"""Product pages, each checked against the card that led to it."""

from collections.abc import AsyncIterator, Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from enum import IntFlag
from typing import Any, NoReturn

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawler.extract.context import Card
from crawler.extract.page import Obstacle
from crawler.extract.paths import PRODUCT_PATH
from crawler.extract.url_parts import same_page
from crawler.fetch.cache import keep_in_cache
from crawler.frontier.entries import LAST
from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import Blocked, Fail, Skip, Unavailable
from crawler.items import Gone
from crawler.parsing.page_reader import Result
from crawler.parsing.reading import Entry, Purpose, Reading
from crawler.shops import aliases
from crawler.shops.aliases import Claim
from crawler.shops.facts import ShopFacts, asked_again
from crawler.shops.skips import NothingThere
from crawler.spiders.base import request_for
from crawler.spiders.incremental import card_digest
from crawler.spiders.pages import asked_url, leads_home
from crawler.spiders.reviews import ReviewPages
from crawler.spiders.selection import Selection
from crawler.store import stream
from crawler.urls import site_of, without_keys, without_secrets

# Where a search listed a product: the search's URL, the page and the rank. Our own matches have no rank.
SearchPosition = tuple[str, int | None, int | None]

GONE_STATUSES = (404, 410)


class Lead(IntFlag):
    """What the way to a product's page says of it. These are bits, to keep the queue small."""

    PROMISED = 1  # a card stands for it, so any other page there is a failure
    COUNTED = 2  # it is part of a total that the shop declares
    HOLDS_CONTEXT = 4  # its address has a part that another link to it may lack; see shops/aliases.py
    WALKED = 8  # it was found among categories or sitemaps, where other links may lead to it too
    HAS_WAITED = 16  # for those other links to be found
    OWED = 32  # that total is exact, so the run is short without it


class ProductPages(ReviewPages):
    async def parse_product(
        self,
        response: Response,
        found: SearchPosition | None = None,
        card: Sequence[Any] | None = None,
        lead: int = 0,
        link: str | None = None,
        within: Sequence[Any] | None = None,
    ) -> AsyncIterator[Any]:
        """`link` is the address before it was tidied. `within` is a selection that it may not be in."""
        selection = Selection.unpacked(within)
        purpose = Purpose(
            "product",
            card=_card(card),
            is_promised=bool(lead & Lead.PROMISED),
            wants_breadcrumb=bool(selection),
        )
        try:
            result = await self.read_unless_sent_home(response, purpose)
        except (Fail, Unavailable) as error:
            if str(error) == Obstacle.LOGIN and _may_be_the_login_page(response, Lead(lead)):
                raise Skip(NothingThere.NO_PRODUCT) from None
            if not link or isinstance(error, Blocked):
                raise
            result = None
        if not (result and result.reading.page.product):
            yield self._instead_of_a_product(response, result)
            return
        if selection and not selection.holds(
            response.url, result.reading.results.breadcrumb, result.reading.page.product.name
        ):
            return
        if await self._is_left_to_an_alias(response, result.reading, Lead(lead)):
            return
        page_lease().count("products_listed", bool(selection and selection.has_total))
        for output in self.product_output(response, result, found):
            yield output
        self.conclude(result)

    async def parse_comments(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        outputs = self.parse_reviews(response, **context) if context else self._start_page(response)
        async for output in outputs:
            yield output

    def on_failure(self, failure: Failure) -> Any:
        request: Request = failure.request  # type: ignore[attr-defined]
        error = failure.value
        if page_lease().stage != "product":
            return super().on_failure(failure)
        if isinstance(error, HttpError | Skip) and request.cb_kwargs.get("link"):
            return [_as_linked(request)]
        if isinstance(error, HttpError) and error.response.status in GONE_STATUSES:
            skip_as_gone(request, NothingThere.GONE)
        if isinstance(error, Skip):
            _count_as_missing(request)
        return super().on_failure(failure)

    def product_output(
        self, response: Response, result: Result, found: SearchPosition | None = None
    ) -> Iterator[Any]:
        page, lease = result.reading.page, page_lease()
        start = lease.options.get("entry", "")
        for comment in page.comments:
            comment.product_url = without_keys(comment.product_url, start)
        if product := page.product:
            if result.reading.has_canonical and product.url != response.url:
                lease.add_alias(request_for("product", product.url))
                ShopFacts.of(self.crawler).learn_canonical(site_of(response.url), response.url, product.url)
            product.url = without_keys(product.url, start)
            product.images = [without_keys(image, start) for image in product.images]
            search, product.search_page, product.search_rank = found or (None, None, None)
            product.search_url = search and without_secrets(search)
            if response.request and not response.request.cb_kwargs:
                product.start_url = without_secrets(asked_url(response))
            lease.count("reviews_declared", product.review_count or 0)
        reviews = list(self.review_output(response, result))  # before a pipeline can change the product
        if product:
            yield product
        yield from reviews

    async def _start_page(self, response: Response) -> AsyncIterator[Any]:
        if leads_home(response):
            raise Skip(NothingThere.LEADS_HOME)
        result = await self.read(response, Purpose("start"))
        for output in self.product_output(response, result):
            yield output
        self.conclude(result)

    def _instead_of_a_product(self, response: Response, result: Result | None) -> Request:
        """Only a clear answer means that the product is gone. Any other breaks its card's promise."""
        request = response.request
        assert request
        if request.cb_kwargs.get("link"):
            return _as_linked(request)
        if result is None:
            skip_as_gone(request, NothingThere.LEADS_HOME)
        self.conclude(result)
        page = result.reading.page
        if page.needs_rendering and page_lease().options.get("render") == "never":
            keep_in_cache()
            raise Skip("it needs a browser, and render is never")
        if page.is_gone:
            skip_as_gone(request, NothingThere.GONE)
        if "redirect_urls" in response.meta and page.kind == "listing":
            skip_as_gone(request, NothingThere.MOVED)
        if request.cb_kwargs.get("lead", 0) & Lead.PROMISED:
            raise Unavailable("a card led here, but the page shows no such product")
        keep_in_cache()  # rules may find one
        raise Skip(NothingThere.MOVED if "redirect_urls" in response.meta else NothingThere.NO_PRODUCT)

    async def _is_left_to_an_alias(self, response: Response, reading: Reading, lead: Lead) -> bool:
        """Whether the page is to wait for the product's other addresses, or has waited and lost to one."""
        product = reading.page.product
        if not product or (reading.has_canonical and Lead.WALKED not in lead):
            return False
        if Lead.HAS_WAITED in lead:
            return await aliases.has_better_address(self.worker.job, product)
        # A canonical link to the page itself proves nothing: some shops have one at each address.
        is_settled = reading.has_canonical and same_page(product.url) != same_page(response.url)
        if is_settled or not await self._may_have_aliases(response, lead):
            aliases.note_address(product.url, aliases.digest(product))
            return False
        again = asked_again(response)
        is_ranked = again.cb_kwargs.get("found", [None])[-1]
        claim = Claim.START_PAGE if is_ranked else Claim.CATEGORY if Lead.PROMISED in lead else Claim.SITEMAP
        aliases.note_address(product.url, aliases.digest(product), claim)
        context = again.cb_kwargs | {"lead": int(lead | Lead.HAS_WAITED)}
        self.crawler.engine.crawl(again.replace(meta=again.meta | {LAST: True}, cb_kwargs=context))
        return True

    async def _may_have_aliases(self, response: Response, lead: Lead) -> bool:
        if Lead.WALKED not in lead:
            return Lead.HOLDS_CONTEXT in lead
        listings = self.worker.snapshot.counts("search")
        if Lead.HOLDS_CONTEXT in lead and listings.open > listings.parked:
            return True
        return await aliases.has_other_links(self.worker.job, asked_url(response))


def product_request(entry: Entry, link: str, found: SearchPosition | None, lead: Lead) -> Request:
    name, price, _ = entry.card
    if Lead.WALKED in lead:
        aliases.note_link(entry.url)
    return request_for(
        "product",
        entry.url,
        found=found,
        card=[name, None if price is None else str(price), card_digest(entry.url, entry.state)],
        lead=int(lead | Lead.PROMISED * entry.is_promised),
        link=link if link != entry.url else None,
    )


def skip_as_gone(request: Request, reason: NothingThere) -> NoReturn:
    asked = without_keys(
        request.meta.get("redirect_urls", [request.url])[0], page_lease().options.get("entry", "")
    )
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    page_lease().add_record(stream.encode(Gone(url=asked, fetched_at=now)))
    if request.cb_kwargs.get("lead", 0) & Lead.OWED:  # as a failure, it is named and can be retried
        raise Fail(f"the listing counts it, but its page is gone: {reason}")
    _count_as_missing(request)
    keep_in_cache()
    raise Skip(reason)


def _may_be_the_login_page(response: Response, lead: Lead) -> bool:
    """A sitemap lists that too. A product behind a login has a card, a product's address, or a redirect."""
    is_a_product = (
        Lead.PROMISED in lead or PRODUCT_PATH.search(response.url) or "redirect_urls" in response.meta
    )
    return Lead.WALKED in lead and not is_a_product


def _count_as_missing(request: Request) -> None:
    lead = Lead(request.cb_kwargs.get("lead", 0))
    page_lease().count("products_listed", -(Lead.COUNTED in lead))


def _as_linked(request: Request) -> Request:
    """For a shop that needs what was taken for the listing's context after all."""
    context = dict(request.cb_kwargs)
    return request_for("product", context.pop("link"), **context)


def _card(packed: Sequence[Any] | None) -> Card | None:
    return Card(packed[0], None if packed[1] is None else Decimal(packed[1])) if packed else None
