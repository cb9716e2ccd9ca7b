"""Grids: runs of like cards, and which of them is the page's main content."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.paths import LISTING_PATH, PRODUCT_PATH
from crawler.extract.document import HEADINGS, Document
from crawler.extract.listing.cards import CardBlock, find_cards, first_class
from crawler.extract.visible import zones
from crawler.extract.words import any_word

_RECOMMENDING = re.compile(any_word("listings.recommending"))
_SHOWCASE = re.compile(any_word("listings.showcase"))
_ADVERT = re.compile(rf"(?m)^{any_word('listings.advert')}$")
_RESULTS = re.compile(any_word("listings.results"))
_PRODUCT_NAME = re.compile(any_word("card_names.product"))
_ELSEWHERE = zones.RELATED | zones.FILTERS | zones.OVERLAY | zones.REVIEWS

# What a card counts for, towards its grid's being the page's results. A priced one counts for 1.
_UNPRICED_PRODUCT = 0.3
_UNPRICED_OTHER = 0.1  # it may be an article or a category
_OUT_OF_THE_WAY = 0.1  # in a side bar, a carousel or a hidden block
_UNDER_ITS_OWN_HEADING = 0.3  # results usually stand under the page's

_TOO_MANY_FOR_A_BOX = 8  # cards
_A_ROW = 3  # cards
_LEVELS_OF_A_SLOT = 9
_LONGEST_TITLE = 100
_LEAST_SECTION = 40  # characters after a heading, for a block to be its section and not just its wrapper


@dataclass(slots=True)
class Grid:
    cards: list[CardBlock]
    zone: int
    title: str  # the heading of its own section, if it has one
    is_theme: bool = False  # the shop's layout has a box of the theme's here

    @property
    def slot(self) -> str:
        """Its place, which is the same on each page of a theme."""
        # A lone card's box grows past its list, so the path begins at the link.
        path = zones.ancestors(self.cards[0].link, _LEVELS_OF_A_SLOT)
        return " ".join(f"{node.tag}.{first_class(node)}" for node in path)

    @property
    def priced(self) -> bool:
        return 3 * sum(card.priced for card in self.cards) >= len(self.cards)

    @property
    def recommends(self) -> bool:
        return bool(self.zone & zones.RELATED or _RECOMMENDING.search(self.title))

    @property
    def is_showcase(self) -> bool:
        return bool(_SHOWCASE.search(self.title))

    @property
    def of_products(self) -> bool:
        first = self.cards[0]
        named = _PRODUCT_NAME.search(zones.names(first.box) + zones.names(first.link))
        return self.priced or bool(named or PRODUCT_PATH.search(first.url))

    @property
    def weight(self) -> float:
        weight: float = len({card.url for card in self.cards})
        weight *= 1 if self.priced else _UNPRICED_PRODUCT if self.of_products else _UNPRICED_OTHER
        weight *= _OUT_OF_THE_WAY if self.zone & (zones.SIDE | zones.HIDDEN | zones.RELATED) else 1
        return weight * (_UNDER_ITS_OWN_HEADING if self.title else 1)


def find_grids(document: Document) -> list[Grid]:
    """Every grid on the page, recommendations included."""
    cards = document.lasting(find_cards)
    sections = _Sections(document, cards)
    groups: dict[tuple[int, int, str], list[CardBlock]] = defaultdict(list)
    lists = {card: _around(document, card) for card in cards}
    rows = Counter((card.shape, around.mem_id) for card, around in lists.items())
    for card, around in lists.items():
        # A row's own name, such as `featured`, does not take it out of its list.
        holder = around if rows[card.shape, around.mem_id] > 1 else card.box.parent or card.box
        zone = document.view.zones.of(holder) | document.view.zones.of(card.box) & zones.RELATED
        title = sections.title_over(card)
        groups[card.shape, zone | zones.SIDE * bool(_SHOWCASE.search(title)), title].append(card)
    grids = [Grid(members, zone, title) for (_, zone, title), members in groups.items()]
    if not (layout := document.layout and document.layout.listings):
        return list(filter(_is_grid, grids))
    # A card of another make, such as a sold-out one, can be in two categories and is still in their list.
    results = {lists[card].mem_id for grid in grids if grid.slot == layout.results for card in grid.cards[1:]}
    for grid in grids:
        if (slot := grid.slot) in layout.theme and lists[grid.cards[0]].mem_id not in results:
            grid.is_theme, grid.zone = True, grid.zone | zones.SIDE
        elif slot == layout.results and not grid.title:
            grid.zone &= zones.HIDDEN | zones.RELATED
    return [grid for grid in grids if _is_grid(grid) or grid.slot == layout.results]


def main_cards(document: Document, grids: list[Grid]) -> list[CardBlock]:
    """The cards of the results, in page order and without adverts."""
    boxes = _side_boxes(document, grids)
    candidates = [grid for grid in grids if _may_be_results(grid) and grid.cards[0].shape not in boxes]
    if not candidates:
        return []
    best = max(candidates, key=lambda grid: grid.weight)
    rows = {card.box.parent.mem_id for card in best.cards if card.box.parent}
    chosen = [grid for grid in candidates if grid is best or _belongs_with(grid, best, rows)]
    cards = sorted((card for grid in chosen for card in grid.cards), key=lambda card: card.span)
    return [card for card in cards if not _is_advert(document, card)] or cards


def _side_boxes(document: Document, grids: list[Grid]) -> set[int]:
    """The shapes of cards in boxes such as "Specials", which a theme sets beside every page.

    Such a box has a heading of its own and comes before the page's. Others like it may follow the content.
    """
    view = document.view
    if not view.heading or view.heading.tag != "h1":
        return set()
    start = view.flow.start(view.heading)
    early = {grid.cards[0].shape for grid in grids if grid.is_showcase and grid.cards[0].span[0] < start}
    return early - {grid.cards[0].shape for grid in grids if not grid.title}


def _may_be_results(grid: Grid) -> bool:
    if grid.is_theme:
        return False
    if not grid.recommends and not grid.zone & _ELSEWHERE:
        return True
    # Shops also call the wrapper of their results "filter" or "accessories".
    fewest = _TOO_MANY_FOR_A_BOX if grid.zone & (_ELSEWHERE ^ zones.FILTERS) else 1
    plain = not grid.title and not grid.zone & zones.OVERLAY
    fewest = max(fewest, _A_ROW * bool(grid.zone & zones.SIDE))
    return plain and grid.priced and sum(card.pictured or card.titled for card in grid.cards) >= fewest


def _belongs_with(grid: Grid, best: Grid, rows: set[int]) -> bool:
    first = grid.cards[0]
    if grid.zone != best.zone:
        return False
    if first.shape == best.cards[0].shape:
        # Results in titled groups, as against results followed by one titled box of other products.
        return bool(best.title) or not grid.title or len(grid.cards) >= len(best.cards)
    if first.box.parent and first.box.parent.mem_id in rows:
        return grid.of_products
    is_beside = (
        grid.zone & zones.SIDE and not grid.title
    )  # a wrapper's name may have put the results there too
    return not is_beside and grid.priced and grid.weight >= best.weight / 2 and len(grid.cards) > 1


def _is_grid(grid: Grid) -> bool:
    shown = sum(card.pictured or card.titled for card in grid.cards)
    if grid.priced:
        return shown > 0 or len(grid.cards) > 1 or bool(PRODUCT_PATH.search(grid.cards[0].url))
    if 2 * sum(bool(LISTING_PATH.search(card.url)) for card in grid.cards) > len(grid.cards):
        return False
    return 2 * shown > len(grid.cards) and (len(grid.cards) >= _A_ROW or grid.of_products)


def _is_advert(document: Document, card: CardBlock) -> bool:
    marked = "sponsored" in (card.link.attrs.get("rel") or "")
    return marked or bool(_ADVERT.search(document.view.flow.lower[card.span[0] : card.span[1]]))


def _around(document: Document, card: CardBlock) -> LexborNode:
    """The nearest element that holds more than this card."""
    above = zones.ancestors(card.box, _LEVELS_OF_A_SLOT)
    return next((node for node in above if document.view.flow.span(node) != card.span), card.box)


class _Sections:
    """The headings between cards, and the stretch of the page that each one governs."""

    def __init__(self, document: Document, cards: list[CardBlock]) -> None:
        view = document.view
        flow = view.flow
        own = [card.span for card in cards if card.priced or card.pictured or card.titled]
        main = flow.start(view.heading) if view.heading else -1
        self._headings: list[tuple[int, int, str]] = []
        for heading in document.select(HEADINGS):
            start, end = flow.span(heading)
            index = bisect_right(own, (start, len(flow.text))) - 1
            if start == end or (index >= 0 and start < own[index][1]):
                continue
            spans = [flow.span(node) for node in zones.ancestors(heading, 5)]
            reach = next((last for _, last in spans if last > end + _LEAST_SECTION), spans[-1][1])
            text = flow.lower[start : min(end, start + _LONGEST_TITLE)]
            about_results = start == main or heading.tag == "h1" or _RESULTS.search(text)
            self._headings.append((start, reach, "" if about_results else text))

    def title_over(self, card: CardBlock) -> str:
        index = bisect_right(self._headings, (card.span[0],)) - 1
        if index < 0:
            return ""
        _, reach, text = self._headings[index]
        return text if card.span[0] < reach else ""
