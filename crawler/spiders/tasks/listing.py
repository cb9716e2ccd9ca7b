"""A page of results: its products, its next page, and whether the last one really was the last."""

from typing import Any, Literal, NoReturn

from msgspec import field
from msgspec.structs import replace
from scrapy import Request
from scrapy.http import Response

from crawler.extract.addresses.page_numbers import one_page_on
from crawler.extract.addresses.url_parts import may_hold_context, parameters, segments
from crawler.extract.discovery.matching import home_of, searched_words
from crawler.fetch.cache import keep_in_cache
from crawler.frontier.endings import describe
from crawler.frontier.entries import short_fingerprint
from crawler.frontier.verdicts import Blocked, Fail, Skip, TryAgain, Unavailable
from crawler.parsing.reading import Entry, Purpose, Reading
from crawler.shops.facts import ShopFacts
from crawler.shops.skips import NEEDS_A_BROWSER, NothingThere
from crawler.spiders.tasks.notices import ask_twice
from crawler.spiders.tasks.paging import Paging, guesses_after
from crawler.spiders.tasks.product import ProductTask
from crawler.spiders.tasks.quotes import add_quotes
from crawler.spiders.tasks.records import SearchPosition
from crawler.spiders.tasks.selection import Selection
from crawler.spiders.tasks.sitemap import note_cut_off, sitemaps_request
from crawler.spiders.tasks.task import Task, is_absent, is_forbidden, is_off_site, status_of
from crawler.spiders.tasks.visit import Visit, fail_if_incomplete
from crawler.urls import site_of, without_secrets


class ListingTask(Task, frozen=True, tag="listing"):
    """A later page of a search or a category. The task of its first page calls `follow` too."""

    search: str = ""  # its start page; empty for a category that a link led to, whose products have no rank
    selection: Selection | None = None
    paging: Paging = field(default_factory=Paging)
    pages: int = 0  # read before it
    rank: int = 0  # of the last product before it

    async def run(self, visit: Visit, response: Response) -> None:
        paging = self.paging
        purpose = await listing_purpose(visit, "listing", self.selection)
        reading = None
        try:
            reading = await visit.read_unless_sent_home(response, purpose)
        except (TryAgain, Fail, Skip) as error:
            may_pass = isinstance(error, TryAgain) and not visit.lease.is_last_try
            if not paging.is_whole and (may_pass or isinstance(error, Blocked) or not paging.is_a_try):
                raise
        unseen = await self._unseen(visit, reading) if reading else {}
        if reading and paging.resorted_pages:
            self._follow_resorted(visit, unseen, reading.page.next_url)
        elif unseen and paging.passed_over:
            visit.emit(self._page_at(paging.passed_over, passed_over=None, is_owed=True))
        elif reading and unseen:
            await self.follow(visit, reading, len(unseen))
        else:
            if paging.is_in_doubt_after(reading):
                await ask_twice(visit, "more results may follow, but the page shows no new ones")
            if paging.is_a_try:
                self._try_next_guess(visit)
            self._nothing_new(visit, reading)
        if reading and unseen and not paging.passed_over:
            fail_if_incomplete(reading)

    async def failed(self, visit: Visit, error: BaseException) -> None:
        self.go_around(visit, error)
        paging = self.paging
        is_refused = isinstance(error, Skip) or is_absent(error) or 400 <= (status_of(error) or 0) < 500
        if paging.guesses is not None and not (is_refused or paging.is_whole):  # it may have been the way on
            paging = replace(
                paging, shortfall=paging.shortfall or f"a further page failed ({describe(error)})"
            )
        if paging.is_a_try or paging.is_whole:
            replace(self, paging=paging)._try_next_guess(visit)
        if is_off_site(error):
            raise Fail("the next page of results redirects to another site")
        await super().failed(visit, error)

    async def follow(self, visit: Visit, reading: Reading, new: int | None = None) -> None:
        """A page's products, and the request for the next page. `new` counts those not seen before."""
        await add_quotes(visit, reading)
        page, results, url = reading.page, reading.results, visit.request.url
        entries = results.entries
        if page.needs_rendering and not (entries or reading.shortfall or self.selection):
            raise Skip(NEEDS_A_BROWSER)
        paging = self.paging.after(page, results, url, len(entries) if new is None else new)
        if paging.folder is None and entries:
            paging = replace(paging, folder=min((_folder(entry.url) for entry in entries.values()), key=len))
        self._emit_products(visit, entries, paging)

        onward = replace(self, paging=paging, pages=self.pages + 1, rank=self.rank + len(entries))
        if page.next_url and entries:
            following = onward._page_at(page.next_url)
        elif paging.overlaps and results.other_order and not paging.is_whole:
            # Where products tie, a database may order them anew for each page.
            last_read = (visit.asked_url, self.rank)
            following = onward._page_at(
                results.other_order, guesses=[], last_read=last_read, resorted_pages=onward.pages
            )
        elif paging.has_more or (
            results.has_next_button and paging.total is None and not reading.was_rendered
        ):
            url = visit.asked_url if self.pages else url
            first, *others = guesses_after(url, onward.pages, len(entries))
            following = onward._page_at(
                first, guesses=others, shortfall=reading.shortfall, last_read=(url, self.rank)
            )
            reading.shortfall = None  # the guess may make up for it
        else:
            return
        self._note_as_listed(visit, entries)
        visit.emit(following)

    def go_around(self, visit: Visit, error: BaseException) -> None:
        """If robots.txt forbids this page, takes another way to its products and skips it."""
        from crawler.spiders.tasks.home import HomeTask  # which leads back to listings

        if not is_forbidden(error):
            return
        url, paging = visit.request.url, self.paging
        search = self.search or url
        if selection := self.selection:
            if selection.is_category and self.search and paging.total is not None and paging.is_exact:
                visit.lease.count("products_listed", -paging.listed)  # the sitemap counts them again
                selection = selection._replace(has_total=True)
            note_cut_off(visit)
            visit.emit(sitemaps_request(url, selection))
        elif words := (self.search and visit.options.get("query")) or searched_words(search):
            visit.lease.count(f"matched: {without_secrets(search)}")
            visit.emit(HomeTask(Selection(search, words=words)).request(home_of(url)))
        else:
            return
        raise Skip(NothingThere.OTHER_WAY)

    def _page_at(self, url: str, **changes: Any) -> Request:
        """It passes the seen-set: two searches may share a page, and a listing ends when nothing is new."""
        paging = replace(self.paging, **changes)
        meta = {"max_retry_times": 1} if paging.is_a_try else None
        return replace(self, paging=paging).request(url, meta, dont_filter=True)

    def _try_next_guess(self, visit: Visit) -> NoReturn:
        """Skips this page. With no guess left the listing has ended, and fails if it is short."""
        paging = self.paging
        if paging.guesses:
            visit.emit(self._page_at(paging.guesses[0], guesses=paging.guesses[1:]))
        elif paging.failure and paging.last_read:
            # The page itself is asked for again, since a failure at a guessed address tells a user nothing.
            url, rank = paging.last_read
            before = replace(self, pages=self.pages - 1, rank=rank)
            visit.emit(before._page_at(url, guesses=[], last_read=None, resorted_pages=0))
        elif paging.failure:
            raise Fail(paging.failure)
        keep_in_cache()
        raise Skip(NothingThere.PAST_THE_END)

    def _nothing_new(self, visit: Visit, reading: Reading | None) -> None:
        """A page past the end and a page that went wrong look alike. The next one tells them apart."""
        paging, url = self.paging, visit.asked_url
        if reading and not (paging.is_whole or paging.recognises(reading.page, reading.results)):
            raise Unavailable("the next page of results shows none")
        if paging.owes_results(url):
            raise TryAgain("more results were promised, but the page shows no new ones")
        if reading and not paging.is_whole:
            results = reading.results
            says_nothing = not (results.entries or results.found_nothing)
            if says_nothing and paging.was_full:
                raise TryAgain("a link promised more results, but the page shows no new ones")
        following = (reading and reading.page.next_url) or one_page_on(url)
        if reading and following and paging.was_full and not paging.is_whole:
            visit.emit(self._page_at(following, passed_over=url))
        else:
            self._try_next_guess(visit)

    def _follow_resorted(self, visit: Visit, unseen: dict[str, Entry], next_url: str | None) -> None:
        """A page in another order only adds the products that the shop's own order left out."""
        before = self.paging
        paging = replace(before, listed=before.listed + len(unseen), resorted_pages=before.resorted_pages - 1)
        self._emit_products(visit, {link: unseen[link]._replace(quote=None) for link in unseen}, paging)
        self._note_as_listed(visit, unseen)
        if next_url and paging.resorted_pages and not paging.is_whole:
            visit.emit(replace(self, paging=paging)._page_at(next_url))
        elif paging.failure:
            replace(self, paging=paging)._try_next_guess(visit)

    def _emit_products(self, visit: Visit, entries: dict[str, Entry], paging: Paging) -> None:
        """`paging` is this page's, with these entries taken in."""
        lease = visit.lease
        is_counted = (
            bool(self.search) and paging.total is not None and (paging.is_exact or not self.selection)
        )
        if is_counted:  # for the summary, which sums these over the run's start pages
            lease.count("products_declared", (paging.total or 0) - (self.paging.total or 0))
            lease.count("products_listed", paging.listed - self.paging.listed)
            lease.count("products_declared_roughly", not paging.is_exact)
        for offset, (link, entry) in enumerate(entries.items(), 1):
            if entry.is_match:
                task = ProductTask(
                    found=self._position(offset),
                    link=link if link != entry.url else None,
                    is_counted=is_counted,
                    is_owed=is_counted and paging.is_exact,
                    holds_context=self._holds_context(entry, paging),
                    is_walked=bool(self.selection),
                )
                visit.emit(task.output_for(visit, entry))

    def _position(self, offset: int) -> SearchPosition | None:
        if self.selection and self.selection.words:
            return self.selection.start, None, None
        if self.search and self.paging.resorted_pages:
            return self.search, None, None
        return (self.search, self.pages + 1, self.rank + offset) if self.search else None

    def _holds_context(self, entry: Entry, paging: Paging) -> bool:
        """A search links all its products in one way, so only a link that differs may be a second address."""
        return may_hold_context(entry.url) and bool(
            self.selection or parameters(entry.url) or _folder(entry.url) != paging.folder
        )

    def _note_as_listed(self, visit: Visit, entries: dict[str, Entry]) -> None:
        for entry in entries.values():
            visit.note(f"listed {self.paging.id}", _digest(entry))

    async def _unseen(self, visit: Visit, reading: Reading) -> dict[str, Entry]:
        paging, page, results = self.paging, reading.page, reading.results
        is_doubtful = paging.guesses is not None or results.says_error
        if is_doubtful and not paging.is_same_listing(page, results):
            return {}
        digests = {link: _digest(entry) for link, entry in results.entries.items()}
        seen = await visit.noted(f"listed {paging.id}", list(digests.values()))
        return {link: entry for link, entry in results.entries.items() if digests[link] not in seen}


async def listing_purpose(
    visit: Visit, kind: Literal["start", "listing", "category"], selection: Selection | None = None
) -> Purpose:
    ignored = await ShopFacts.of(visit.crawler).ignored_parameters(site_of(visit.request.url))
    return Purpose(kind, words=selection.words if selection else None, ignored=ignored)


def _folder(url: str) -> str:
    return "/".join(segments(url)[:-1])


def _digest(entry: Entry) -> str:
    """A number, which Redis keeps in 8 bytes."""
    return short_fingerprint(entry.key.encode(errors="replace"), "")
