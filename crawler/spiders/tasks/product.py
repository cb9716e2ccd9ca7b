"""A product's page, checked against the card that led to it."""

from typing import Any, NoReturn

from msgspec.structs import replace
from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from crawler.extract.addresses.paths import PRODUCT_PATH
from crawler.extract.addresses.url_parts import may_hold_context, same_page
from crawler.extract.context import Card
from crawler.extract.page import Obstacle
from crawler.fetch.cache import keep_in_cache
from crawler.fetch.probes import is_from_a_cache
from crawler.frontier.entries import LAST, NEWS
from crawler.frontier.verdicts import Absent, Blocked, Fail, Skip, Unavailable
from crawler.items import Product
from crawler.parsing.reading import Entry, Purpose, Reading
from crawler.shops import aliases
from crawler.shops.aliases import Claim
from crawler.shops.facts import ShopFacts, asked_again
from crawler.shops.skips import NEEDS_A_BROWSER, NothingThere
from crawler.spiders.tasks.digests import card_digest, contradicts
from crawler.spiders.tasks.notices import ask_twice, ask_twice_unless_usual, refuse_a_notice
from crawler.spiders.tasks.quotes import note_as_stored
from crawler.spiders.tasks.records import SearchPosition, as_stored, placed, record_as_gone, skip_as_gone
from crawler.spiders.tasks.reviews import emit_reviews_and_route
from crawler.spiders.tasks.selection import Selection
from crawler.spiders.tasks.task import Task, is_gone, is_off_site
from crawler.spiders.tasks.visit import Visit, fail_if_incomplete
from crawler.survey.layouts import Layouts
from crawler.urls import site_of, without_secrets


class ProductTask(Task, frozen=True, tag="product"):
    stage = "product"

    found: SearchPosition | None = None
    card: Card | None = None
    digest: str | None = None  # of the card, for an incremental run
    link: str | None = None  # the address as it was written, if it has been tidied
    within: Selection | None = None  # the product is kept only if its page proves it to be in this
    is_promised: bool = False  # a card stands for it, so any other page there is a failure
    is_mapped: bool = False  # a sitemap of products names it
    is_counted: bool = False  # it is part of a total that the shop declares
    is_owed: bool = False  # that total is exact, so the run is short without it
    holds_context: bool = False  # its address has a part that another link may lack; see shops/aliases.py
    is_walked: bool = False  # it was found among categories or sitemaps, where other links may lead to it
    has_waited: bool = False  # for those other links to be found
    is_from_a_sitemap: bool = False  # so the pages that listings led to have been read
    listed: Product | None = None  # as the platform's list gives it, which settles its name, prices and stock
    listed_reviews: int | None = None
    quoted: Product | None = None  # from its card; it is stored unless other links to it have been found

    def output_for(self, visit: Visit, entry: Entry) -> Product | Request:
        """The product itself if its quote is all that the run asks for, or else the request for its page."""
        if not (entry.quote and visit.scout.wants_only_prices):
            return self.request_for(entry)
        product = entry.quote.product
        for url in {entry.url, product.url}:
            visit.lease.add_alias(ProductTask().request(url))
        note_as_stored(visit, entry)
        product.only = product.only or "prices"
        placed(visit, product, self.found)
        if self.is_walked:
            aliases.note_unread(product)
        if not (self.is_walked and self.holds_context and entry.quote.is_card):
            return product
        # Another category may yet link to it by another address; see quoted_pages.py.
        card = entry._replace(quote=None, state=None)
        return replace(self, quoted=product).request_for(card, {LAST: True}, dont_filter=True)

    def request_for(self, entry: Entry, meta: dict[str, Any] | None = None, **fields: Any) -> Request:
        """The request for a listing's entry, with what the entry says of it."""
        if self.is_walked:
            aliases.note_link(entry.url)
        card = entry.card._replace(in_stock=None)
        digest = card_digest(entry.url, entry.state)
        task = replace(self, card=card, digest=digest, is_promised=entry.is_promised)
        if entry.quote:
            task = replace(task, listed=entry.quote.product, listed_reviews=entry.quote.review_count)
        return task.request(entry.url, meta, **fields)

    async def run(self, visit: Visit, response: Response) -> None:
        reading = await self._read(visit, response)
        product = reading and reading.page.product
        if not (reading and product):
            visit.emit(await self._instead_of_a_product(visit, response, reading))
            return
        await self._refuse_an_old_copy(visit, response, product)
        if self.within and not self.within.holds(response.url, reading.results.breadcrumb, product.name):
            return
        if await self._is_left_to_an_alias(visit, response, reading):
            return
        visit.lease.count("products_listed", bool(self.within and self.within.has_total))
        emit_product(visit, reading, self.found)
        fail_if_incomplete(reading)

    async def failed(self, visit: Visit, error: BaseException) -> None:
        if isinstance(error, HttpError | Skip) and self.link:
            visit.emit(self._as_linked(self.link))
            return
        if is_gone(error):
            await self._skip_as_gone(visit, NothingThere.GONE)
        if is_off_site(error):
            await self._skip_as_gone(visit, NothingThere.OFF_SITE)
        if isinstance(error, Skip):
            visit.lease.count("products_listed", -self.is_counted)
        await super().failed(visit, error)

    async def _read(self, visit: Visit, response: Response) -> Reading | None:
        purpose = Purpose(
            "product",
            card=self.card,
            is_promised=self.is_promised,
            wants_breadcrumb=bool(self.within),
            listed=self.listed,
            reviews_left=self.listed_reviews,
        )
        try:
            return await visit.read_unless_sent_home(response, purpose)
        except (Fail, Unavailable) as error:
            if str(error) == Obstacle.LOGIN and self._may_be_the_login_page(visit):
                raise Skip(NothingThere.NO_PRODUCT) from None
            if not self.link or isinstance(error, Blocked):
                raise
            return None

    def _may_be_the_login_page(self, visit: Visit) -> bool:
        """A sitemap lists that too. A product behind a login has a card, a product's path or a redirect."""
        is_a_product = self.is_promised or PRODUCT_PATH.search(visit.request.url) or visit.was_redirected
        return self.is_walked and not is_a_product

    async def _instead_of_a_product(
        self, visit: Visit, response: Response, reading: Reading | None
    ) -> Request:
        """For a page with no product. It is skipped only if it clearly has none, and otherwise retried."""
        if self.link:
            return self._as_linked(self.link)
        if reading is None:
            await self._skip_as_gone(visit, NothingThere.LEADS_HOME)
        fail_if_incomplete(reading)
        page = reading.page
        if page.needs_rendering and visit.options.get("render") == "never":
            keep_in_cache()
            raise Skip(NEEDS_A_BROWSER)
        if page.is_gone:
            await self._skip_as_gone(visit, NothingThere.GONE)
        if visit.was_redirected and page.kind == "listing":
            await self._skip_as_gone(visit, NothingThere.MOVED)
        if self.is_promised:
            raise Unavailable("a card led here, but the page shows no such product")
        is_expected = self.is_mapped or PRODUCT_PATH.search(visit.asked_url)
        is_owed = bool(is_expected and not (page.product_urls or visit.was_redirected))
        label = (self.card and self.card.name) or ""
        is_doubtful = await refuse_a_notice(visit, response, reading.gist, label=label, is_owed=is_owed)
        reason = NothingThere.MOVED if visit.was_redirected else NothingThere.NO_PRODUCT
        if is_doubtful:
            raise Absent(reason)
        keep_in_cache()  # rules may find one
        raise Skip(reason)

    async def _refuse_an_old_copy(self, visit: Visit, response: Response, product: Product) -> None:
        """A cached page that contradicts its card is asked for again, unless the shop's cards often do."""
        if contradicts(self.card, product) and is_from_a_cache(response):
            await ask_twice_unless_usual(visit, "its price is not its card's")

    def _as_linked(self, link: str) -> Request:
        """The address as the listing wrote it, for a shop that needs a parameter that we dropped."""
        return replace(self, link=None).request(link)

    async def _skip_as_gone(self, visit: Visit, reason: NothingThere) -> NoReturn:
        if self.is_promised or self.is_counted:
            await ask_twice(visit, "the shop lists it, but its page is gone")
        elif reason != NothingThere.GONE:
            await ask_twice_unless_usual(visit, reason)
        if self.is_owed:  # as a failure, it is named and can be retried
            record_as_gone(visit, reason)
            raise Fail(f"the listing counts it, but its page is gone: {reason}")
        visit.lease.count("products_listed", -self.is_counted)
        skip_as_gone(visit, reason)

    async def _is_left_to_an_alias(self, visit: Visit, response: Response, reading: Reading) -> bool:
        """Whether the page is not to be stored now: it waits for the product's other addresses, or lost."""
        product = reading.page.product
        if not product or (reading.has_canonical and not self.is_walked):
            return False
        if self.has_waited:
            return await aliases.has_better_address(visit.job, product)
        if self.is_from_a_sitemap and await _is_listed_elsewhere(visit, product):
            return True
        # A canonical link to the page itself proves nothing: some shops have one at each address.
        is_settled = reading.has_canonical and same_page(product.url) != same_page(response.url)
        if is_settled or not await self._may_have_aliases(visit):
            claim = Claim.STORED_FROM_A_SITEMAP if self.is_from_a_sitemap else Claim.STORED
            aliases.note_address(product.url, aliases.digest(product), claim)
            return False
        is_ranked = self.found and self.found[-1]
        claim = Claim.START_PAGE if is_ranked else Claim.CATEGORY if self.is_promised else Claim.SITEMAP
        aliases.note_address(product.url, aliases.digest(product), claim)
        again, waited = asked_again(response), replace(self, has_waited=True)
        visit.emit(again.replace(meta=again.meta | {LAST: True}, cb_kwargs=waited.packed()))
        return True

    async def _may_have_aliases(self, visit: Visit) -> bool:
        if not self.is_walked:
            return self.holds_context
        listings = visit.worker.snapshot.counts("search")
        if self.holds_context and listings.open > listings.parked:
            return True
        return await aliases.has_other_links(visit.job, visit.asked_url)


class ReviewsStartTask(Task, frozen=True, tag="reviews start"):
    """A start page of the `comments` spider: a product's page, or a page of its reviews."""

    stage = "comments"

    async def run(self, visit: Visit, response: Response) -> None:
        if visit.leads_home:
            raise Absent(NothingThere.LEADS_HOME)
        reading = await visit.read(response, Purpose("start"))
        emit_product(visit, reading)
        fail_if_incomplete(reading)


async def _is_listed_elsewhere(visit: Visit, product: Product) -> bool:
    """Whether a listing has led to this product under another address."""
    if await aliases.has_better_address(visit.job, product, Claim.CATEGORY):
        return True
    for url in await aliases.unread_lookalikes(visit.job, product) if visit.scout.wants_only_prices else ():
        layout = await Layouts.of(visit.crawler).latest(visit.scout, url)
        reading = await visit.scout.visit(url, Purpose("product", is_promised=True, layout=layout))
        if (
            reading
            and reading.page.product
            and aliases.digest(reading.page.product) == aliases.digest(product)
        ):
            return True
    return False


def unranked_request(
    entry: Entry,
    selection: Selection,
    *,
    on_condition: bool = False,
    last: bool = False,
    is_mapped: bool = False,
    is_from_a_sitemap: bool = False,
) -> Request:
    """For a product that no listing ranks. `on_condition` keeps it only if it is in the selection."""
    task = ProductTask(
        found=(selection.start, None, None) if selection.words else None,
        is_mapped=is_mapped,
        within=selection if on_condition else None,
        holds_context=may_hold_context(entry.url),
        is_walked=True,
        is_from_a_sitemap=is_from_a_sitemap,
    )
    if on_condition:  # so other start pages must not find it seen
        return task.request_for(entry, {NEWS: [f"{selection.start} {entry.url}"]}, dont_filter=True)
    return task.request_for(entry, {LAST: last})


def emit_product(visit: Visit, reading: Reading, found: SearchPosition | None = None) -> None:
    """A page's product, its reviews and the request for more of them."""
    page, lease, url = reading.page, visit.lease, visit.request.url
    for comment in page.comments:
        comment.product_url = as_stored(visit, comment.product_url)
    if product := page.product:
        if reading.has_canonical and product.url != url:
            lease.add_alias(ProductTask().request(product.url))
            ShopFacts.of(visit.crawler).learn_canonical(site_of(url), url, product.url)
        placed(visit, product, found)
        if visit.is_start_page:
            product.start_url = without_secrets(visit.asked_url)
        if "only" in lease.options:  # its page gives every field at no more cost, also for only=prices
            product.only = "products"
        else:
            lease.count("reviews_declared", product.review_count or 0)
            is_out_of_reach = product.review_count and not (page.comments or page.review_routes)
            lease.count("products_with_unread_reviews", bool(is_out_of_reach))
        lease.count("products_with_unread_variants", page.has_unread_variants)
        visit.emit(product)
    emit_reviews_and_route(visit, reading)
