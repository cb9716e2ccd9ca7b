"""Pages of results: their products, and whether the last one really was the last."""

from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any, Self

from scrapy import Request
from scrapy.http import Response

from crawler.extract.page_numbers import one_page_on
from crawler.extract.url_parts import may_hold_context, parameters, segments
from crawler.fetch.cache import keep_in_cache
from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import Fail, Skip, TryAgain, Unavailable
from crawler.parsing.page_reader import Result
from crawler.parsing.reading import Entry, Purpose
from crawler.shops.facts import ShopFacts
from crawler.shops.skips import NothingThere
from crawler.spiders.base import request_for
from crawler.spiders.pages import asked_url
from crawler.spiders.paging import Paging, guesses_after
from crawler.spiders.products import Lead, ProductPages, SearchPosition, product_request
from crawler.spiders.selection import Selection
from crawler.urls import site_of

_MOST_RESULTS = 10_000_000


@dataclass(frozen=True, slots=True)
class Place:
    """How far a listing has been read."""

    search: str  # its start page; empty for a category that a link led to, whose products have no rank
    selection: Selection | None
    paging: Paging
    pages: int = 0
    rank: int = 0

    @classmethod
    def of(cls, request: Request) -> Self:
        context = request.cb_kwargs
        search, pages, rank = context.get("after") or ("", 0, 0)
        selection = Selection.unpacked(context.get("selection"))
        return cls(search, selection, Paging(**context.get("paging", {})), pages, rank)

    def request(self, url: str, **paging: Any) -> Request:
        """It passes the seen-set: two searches may share a page, and a listing ends when nothing is new."""
        changed = replace(self.paging, **paging)
        request = request_for(
            "search",
            url,
            {"max_retry_times": 0} if changed.guesses is not None or changed.passed_over else None,
            after=(self.search, self.pages, self.rank),
            selection=self.selection and self.selection.packed(),
            paging=changed.packed(),
        )
        return request.replace(dont_filter=True)

    def position(self, offset: int) -> SearchPosition | None:
        if self.selection and self.selection.words:
            return self.selection.start, None, None
        if self.search and self.paging.resorted_pages:
            return self.search, None, None
        return (self.search, self.pages + 1, self.rank + offset) if self.search else None


class ListingPages(ProductPages):
    async def listing_purpose(self, kind: Any, response: Response, selection: Selection | None) -> Purpose:
        ignored = await ShopFacts.of(self.crawler).ignored_parameters(site_of(response.url))
        return Purpose(kind, words=selection and selection.words, ignored=ignored)

    def results(
        self, response: Response, result: Result, place: Place, new: int | None = None
    ) -> Iterator[Any]:
        """The requests for a page's products and for the next page. `new` counts those not seen before."""
        page, results = result.reading.page, result.reading.results
        entries = results.entries
        if page.needs_rendering and not (entries or result.shortfall or place.selection):
            raise Skip("it needs a browser, and render is never")
        paging = place.paging.after(page, results, response.url, len(entries) if new is None else new)
        if paging.folder is None and entries:
            paging = replace(paging, folder=min((_folder(entry.url) for entry in entries.values()), key=len))
        yield from _product_requests(entries, place, paging)

        onward = replace(place, paging=paging, pages=place.pages + 1, rank=place.rank + len(entries))
        if page.next_url and entries:
            following = onward.request(page.next_url)
        elif paging.overlaps and results.other_order and not paging.is_whole:
            # Where products tie, a database may order them anew for each page.
            last_read = (asked_url(response), place.rank)
            following = onward.request(
                results.other_order, guesses=[], last_read=last_read, resorted_pages=onward.pages
            )
        elif paging.has_more or (
            results.has_next_button and paging.total is None and not result.was_rendered
        ):
            url = asked_url(response) if place.pages else response.url
            first, *others = guesses_after(url, onward.pages, len(entries))
            following = onward.request(
                first, guesses=others, shortfall=result.shortfall, last_read=(url, place.rank)
            )
            result.shortfall = None  # the guess may make up for it
        else:
            return
        _note_as_listed(entries, paging)
        yield following

    async def later_page(self, response: Response, place: Place) -> AsyncIterator[Any]:
        paging, url = place.paging, asked_url(response)
        is_a_try = paging.guesses is not None or paging.passed_over is not None
        purpose = await self.listing_purpose("listing", response, place.selection)
        result = None
        try:
            result = await self.read_unless_sent_home(response, purpose)
        except (TryAgain, Fail, Skip):
            if not (is_a_try or paging.is_whole):
                raise
        unseen = await self._unseen(result, paging) if result else {}
        outputs: Iterable[Any]
        if result and paging.resorted_pages:
            outputs = self._resorted_page(unseen, result.reading.page.next_url, place)
        elif unseen and paging.passed_over:
            outputs = [place.request(paging.passed_over, passed_over=None, is_owed=True)]
        elif result and unseen:
            outputs = self.results(response, result, place, len(unseen))
        else:
            outputs = self.after_a_failed_try(place) if is_a_try else self._nothing_new(url, result, place)
        for output in outputs:
            yield output
        if result and unseen and not paging.passed_over:
            self.conclude(result)

    def after_a_failed_try(self, place: Place) -> Iterator[Request]:
        """The next guess. With none left the listing has ended, and is short if its total says so."""
        paging = place.paging
        if paging.guesses:
            yield place.request(paging.guesses[0], guesses=paging.guesses[1:])
        elif paging.failure and paging.last_read:
            # The page itself is asked for again, since a failure at a guessed address tells a user nothing.
            url, rank = paging.last_read
            yield replace(place, pages=place.pages - 1, rank=rank).request(
                url, guesses=[], last_read=(), resorted_pages=0
            )
        elif paging.failure:
            raise Fail(paging.failure)
        keep_in_cache()
        raise Skip(NothingThere.PAST_THE_END)

    def _nothing_new(self, url: str, result: Result | None, place: Place) -> Iterator[Request]:
        """A page past the end and a page that went wrong look alike. The next one tells them apart."""
        paging = place.paging
        if result and not (paging.is_whole or paging.recognises(result.reading.page, result.reading.results)):
            raise Unavailable("the next page of results shows none")
        if paging.owes_results(url):
            raise TryAgain("more results were promised, but the page shows no new ones")
        if result and not paging.is_whole:
            lease, results = page_lease(), result.reading.results
            says_nothing = not (results.entries or results.found_nothing)
            is_first_try = lease.request and not lease.request.meta.get("retry_times")
            if (says_nothing and paging.was_full) or (is_first_try and not lease.is_last_try):
                raise TryAgain("a link promised more results, but the page shows no new ones")
        following = (result and result.reading.page.next_url) or one_page_on(url)
        if result and following and paging.was_full and not paging.is_whole:
            yield place.request(following, passed_over=url)
        else:
            yield from self.after_a_failed_try(place)

    def _resorted_page(
        self, unseen: dict[str, Entry], next_url: str | None, place: Place
    ) -> Iterator[Request]:
        """It only adds the products that the shop's own order left out."""
        before = place.paging
        paging = replace(before, listed=before.listed + len(unseen), resorted_pages=before.resorted_pages - 1)
        yield from _product_requests(unseen, place, paging)
        _note_as_listed(unseen, paging)
        if next_url and paging.resorted_pages and not paging.is_whole:
            yield replace(place, paging=paging).request(next_url)
        elif paging.failure:
            yield from self.after_a_failed_try(replace(place, paging=paging))

    async def _unseen(self, result: Result, paging: Paging) -> dict[str, Entry]:
        page, results = result.reading.page, result.reading.results
        is_doubtful = paging.guesses is not None or results.says_error
        if is_doubtful and not paging.is_same_listing(page, results):
            return {}
        digests = {link: _digest(entry) for link, entry in results.entries.items()}
        seen = await self.worker.job.noted(page_lease().run, f"listed {paging.id}", list(digests.values()))
        return {link: entry for link, entry in results.entries.items() if digests[link] not in seen}


def _product_requests(entries: dict[str, Entry], place: Place, paging: Paging) -> Iterator[Request]:
    """`paging` is the place's, with these entries taken in."""
    is_counted = bool(place.search) and paging.total is not None and (paging.is_exact or not place.selection)
    if is_counted:
        _count(place.paging, paging)
    for offset, (link, entry) in enumerate(entries.items(), 1):
        lead = Lead.COUNTED * is_counted | Lead.WALKED * bool(place.selection)
        lead |= Lead.OWED * (is_counted and paging.is_exact)
        lead |= Lead.HOLDS_CONTEXT * _holds_context(entry, place.selection, paging)
        if entry.is_match:
            yield product_request(entry, link, place.position(offset), Lead(lead))


def _note_as_listed(entries: dict[str, Entry], paging: Paging) -> None:
    for entry in entries.values():
        page_lease().note(f"listed {paging.id}", _digest(entry), most=_MOST_RESULTS)


def _count(before: Paging, after: Paging) -> None:
    """For the summary, which sums these over the run's start pages."""
    lease = page_lease()
    lease.count("products_declared", (after.total or 0) - (before.total or 0))
    lease.count("products_listed", after.listed - before.listed)
    lease.count("products_declared_roughly", not after.is_exact)


def _holds_context(entry: Entry, selection: Selection | None, paging: Paging) -> bool:
    """One search links all its products alike, so there only a link that stands out is in doubt."""
    return may_hold_context(entry.url) and bool(
        selection or parameters(entry.url) or _folder(entry.url) != paging.folder
    )


def _folder(url: str) -> str:
    return "/".join(segments(url)[:-1])


def _digest(entry: Entry) -> str:
    """A number, which Redis keeps in 8 bytes."""
    return str(
        int.from_bytes(blake2b(entry.key.encode(errors="replace"), digest_size=8).digest(), signed=True)
    )
