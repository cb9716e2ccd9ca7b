"""The products that a page lists."""

import re

from propcache import cached_property
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract import structured
from crawler.extract.addresses.paths import LISTING_PATH, PRODUCT_PATH
from crawler.extract.addresses.url_parts import QUERY, names_category, parameters
from crawler.extract.discovery.matching import without_searched_words
from crawler.extract.document import Document
from crawler.extract.listing.cards import CardBlock, bare_results
from crawler.extract.listing.grids import Grid, find_grids, main_cards
from crawler.extract.listing.total import declared_total
from crawler.extract.page import Total
from crawler.extract.visible import zones
from crawler.extract.words import any_word
from crawler.urls import without_tracking

_NOTHING_FOUND = re.compile(
    rf"{any_word('listings.nothing_found')}|(?<![\d.,] )(?<![\d.,])0 {any_word('listings.zero_results')}"
)
_OF_THE_BASKET = re.compile(any_word("listings.basket"))
_SEARCH_PATH = re.compile(rf"/{any_word('urls.search')}(?:[/?&.]|$)")

# Distances are in characters of visible text.
_ROOM_FOR_A_PAGER = 300
_NOTICE_REACH = 20_000  # before the first card; a search's filters can be this long
_NOTICE_ON_TOP = 5_000  # on a page that is not known to be a search
_LONGEST_NOTICE = 250
_MOST_SUGGESTIONS = 12  # cards
_ENOUGH_DECLARED = 4  # products in the markup, for it to beat a grid with no prices


class Listing:
    """Each answer is worked out when first asked for, which most product pages never do."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def grids(self) -> list[Grid]:
        return find_grids(self._document)

    @cached_property
    def cards(self) -> list[CardBlock]:
        grids = self.grids
        if self.is_search:  # what a shop puts forward is no answer to a search, even when nothing else is
            grids = [grid for grid in grids if not grid.is_showcase]
        cards = main_cards(self._document, grids)
        return cards or (bare_results(self._document) if self.is_search else [])

    @property
    def is_bare(self) -> bool:
        """Its results are mere links, which may only stand beside the place that a script will fill."""
        return not any(card.priced or card.pictured or card.titled for card in self.cards)

    @cached_property
    def total(self) -> Total | None:
        shown = {card.url: card.span for card in self.cards if not self.found_nothing}
        return self._document.lasting(declared_total, tuple(sorted(shown.values()))) if shown else None

    @cached_property
    def shows_products(self) -> bool:
        """Cards can also lead to articles or to categories."""
        first = self.cards[0] if self.cards else None
        return any(card.priced for card in self.cards) or bool(first and Grid([first], 0, "").of_products)

    @cached_property
    def surroundings(self) -> LexborNode | LexborHTMLParser:
        """The block that holds the last card and what follows it, such as a "load more" button."""
        flow = self._document.view.flow
        for box in zones.ancestors(self.cards[-1].box, -1) if self.cards else ():
            if flow.span(box)[1] > self.cards[-1].span[1] + _ROOM_FOR_A_PAGER:
                return box
        return self._document.tree

    @cached_property
    def is_search(self) -> bool:
        url = self._document.url
        # Links to products often carry the words that found them.
        has_words = any(map(QUERY.fullmatch, parameters(url))) and not PRODUCT_PATH.search(url)
        return has_words or bool(_SEARCH_PATH.search(url))

    @cached_property
    def is_announced(self) -> bool:
        """Its address, or the page before it, says that it is a listing. Then a lone card is a grid too."""
        url = self._document.url
        by_address = names_category(url) or bool(LISTING_PATH.search(url) and not PRODUCT_PATH.search(url))
        return self.is_search or self._document.expect == "listing" or by_address

    @cached_property
    def is_side_show(self) -> bool:
        """The best grid is a carousel or has a heading of its own, as the grids on a product page do."""
        holders = (grid for grid in self.grids if any(card is self.cards[0] for card in grid.cards))
        return bool(self.cards) and any(grid.title or grid.zone & zones.SIDE for grid in holders)

    @cached_property
    def found_nothing(self) -> bool:
        """The page says that nothing matched, before any card: what follows are suggestions."""
        view = self._document.view
        end = self.cards[0].span[0] if self.cards else len(view.flow.text)
        if not self.is_search and (len(self.cards) > _MOST_SUGGESTIONS or end > _NOTICE_ON_TOP):
            return False
        unseen = zones.NAVIGATION | zones.HIDDEN | zones.OVERLAY | zones.FILTERS
        for found in _NOTHING_FOUND.finditer(view.flow.lower, max(0, end - _NOTICE_REACH), end):
            element = view.flow.element_at(found.start())
            line = view.flow.lines[view.flow.line_at(found.start())].lower()
            if (
                len(line) < _LONGEST_NOTICE
                and not view.zones.of(element) & unseen
                and not _OF_THE_BASKET.search(without_searched_words(line, self._document.url))
            ):
                # Shops keep this notice in the page for their scripts, hidden by a style sheet.
                between = view.flow.text.count("\n", found.end(), end)
                titled = any(grid.title for grid in self.grids if grid.cards[0].span[0] == end)
                return self.is_bare or titled or (len(self.cards) <= _MOST_SUGGESTIONS and between > 1)
        return False

    @cached_property
    def declared_urls(self) -> list[str]:
        """The products of an ItemList, or the page's several Product nodes."""
        document = self._document
        entries = [
            next(iter(structured.children(entry, "item")), entry)
            for node in structured.of_type(document.structured, "ItemList", "OfferCatalog")
            for entry in structured.children(node, "itemListElement")
        ] or [node for node in document.structured if structured.is_a(node, "Product")]
        addresses = (entry.get("url") or entry.get("item") or entry.get("@id") for entry in entries)
        urls = (without_tracking(document.absolute(structured.markup(each)) or "") for each in addresses)
        here = without_tracking(document.url)
        return list(dict.fromkeys(url for url in urls if url != here and document.is_on_site(url)))

    @cached_property
    def urls(self) -> list[str]:
        if self.found_nothing:
            return []
        shown = list(dict.fromkeys(card.url for card in self.cards))
        if any(card.priced for card in self.cards) or len(self.declared_urls) < min(
            len(shown), _ENOUGH_DECLARED
        ):
            return shown
        return shown if set(self.declared_urls) <= set(shown) else self.declared_urls
