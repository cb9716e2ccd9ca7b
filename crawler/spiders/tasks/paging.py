"""What a listing's earlier pages promise of its next one. It travels with the request."""

import secrets
from typing import Self

from msgspec import Struct, field
from msgspec.structs import replace

from crawler.extract.addresses import page_numbers
from crawler.extract.page import Kinship, Page
from crawler.parsing.reading import ListingDetails, Reading

# WordPress takes `paged`. The answer to a guess counts only if it is plainly the same listing.
_PAGE_PARAMETERS = ("page", "p", "paged")
_OFFSET_PARAMETERS = ("offset", "start")


class Paging(Struct, frozen=True, omit_defaults=True):
    id: str = field(default_factory=lambda: secrets.token_urlsafe(6))  # of the set of products seen so far
    listed: int = 0  # different products so far
    total: int | None = None  # as the latest page that said so declared it
    is_exact: bool = True
    page_size: int = 0
    was_full: bool = True  # the latest page; one that was not is likely to be the last
    last_page: int = 0  # the highest number that a pager has shown
    signature: int = 0
    overlaps: bool = False  # a page repeated another's products, so some may be on no page at all
    folder: str | None = None  # that the first page's products are in

    # How the next page came to be asked for, if not by a link.
    guesses: list[str] | None = None  # it is a guess, and these are the others to try
    shortfall: str | None = None  # why it had to be guessed
    last_read: tuple[str, int] | None = None  # the page before the guesses, and the rank that it began after
    passed_over: str | None = None  # the page before it brought nothing new, and it tells if that was the end
    resorted_pages: int = 0  # it is read again in another order, for at most so many more pages
    is_owed: bool = False  # a later page has results, so this one must have some too

    def after(self, page: Page, results: ListingDetails, url: str, new: int) -> Self:
        """With what one more page of the listing has shown."""
        total, is_exact = self.total, self.is_exact
        counts_one_page = page.total and page.next_url and page.total.count == len(results.entries)
        if page.total and not (self.listed or counts_one_page):
            # A crawl that starts on a later page can only find the rest.
            before = page.total.before
            is_first = (page_numbers.page_number(url) or 1) <= 1 and not page_numbers.offset(url)
            total = page.total.count - (before or 0) if is_first or before is not None else None
            # A bare count over a category may take in its subcategories, which list their own products.
            has_subcategories = any(link.kinship == Kinship.SUBCATEGORY for link in results.categories)
            is_exact = page.total.is_exact and not (has_subcategories and before is None)
        elif page.total and total is not None and page.total.count > self.listed:
            # Products come and go while the pages are read.
            total = min(total, page.total.count)
        size = self.page_size or len(results.entries)
        return replace(
            self,
            listed=self.listed + new,
            total=total,
            is_exact=is_exact,
            page_size=size,
            was_full=len(results.entries) >= size,
            last_page=max(self.last_page, results.last_page),
            signature=self.signature or results.signature,
            overlaps=self.overlaps or new < len(results.entries),
            guesses=None,
            shortfall=None,
            last_read=None,
            passed_over=None,
            is_owed=False,
        )

    @property
    def is_a_try(self) -> bool:
        """Whether the next page is only tried, so that it may well be missing."""
        return self.guesses is not None or self.passed_over is not None

    @property
    def has_more(self) -> bool:
        return self.total is not None and self.listed < self.total

    @property
    def is_short(self) -> bool:
        return self.has_more and self.is_exact

    @property
    def is_whole(self) -> bool:
        return self.is_exact and self.listed == self.total

    @property
    def failure(self) -> str | None:
        """What is missing, if the listing ends here."""
        if self.total is None or not (self.is_short or self.shortfall):
            return self.shortfall
        found = f"{self.listed:,} of {self.total:,} declared products were found"
        return f"{found}, since {self.shortfall}" if self.shortfall else f"{found}, and no next page"

    def owes_results(self, url: str) -> bool:
        """Whether the page at this address was promised to bring new products."""
        number = page_numbers.page_number(url)
        is_before_the_last = number is not None and number <= self.last_page
        return self.is_owed or (self.is_short and self.was_full) or (is_before_the_last and not self.is_whole)

    def is_in_doubt_after(self, reading: Reading | None) -> bool:
        """Whether a page with nothing new may have gone wrong. `reading` is None for one that led home."""
        if self.is_whole or self.passed_over:
            return False
        if self.guesses is None:  # a link promised it
            return True
        return bool(
            reading
            and not (reading.results.found_nothing or self.is_same_listing(reading.page, reading.results))
        )

    def recognises(self, page: Page, results: ListingDetails) -> bool:
        """Whether a page is one of results, if only of none."""
        is_of_results = (results.entries or results.found_nothing) and not results.says_error
        return bool(is_of_results) or self.is_same_listing(page, results)

    def is_same_listing(self, page: Page, results: ListingDetails) -> bool:
        return results.signature == self.signature or bool(page.total and page.total.count == self.total)


def guesses_after(url: str, pages: int, shown: int) -> list[str]:
    """Where the page after the `pages` that have been read may be. The last of them had `shown` products."""
    if following := page_numbers.one_page_on(url) or page_numbers.further_on(url, shown):
        return [following]
    address, mark, query = url.partition("?")
    if pages > 1 and address.endswith(f"/{pages}"):
        return [f"{address.rpartition('/')[0]}/{pages + 1}{mark}{query}"]
    # A count from zero is tried first, since in such a shop the usual number would pass over a page.
    guesses = [("page", pages), *((name, pages + 1) for name in _PAGE_PARAMETERS)]
    guesses += [(name, shown) for name in _OFFSET_PARAMETERS if pages == 1]
    by_path = [f"{address.rstrip('/')}/2"] if pages == 1 and not query else []
    return [page_numbers.with_parameter(url, name, str(value)) for name, value in guesses] + by_path
