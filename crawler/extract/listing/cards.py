"""Cards: the small blocks that each link to one product, usually with its picture and price."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.paths import LISTING_PATH, PRODUCT_PATH
from crawler.extract.addresses.url_parts import changes_state, names_category
from crawler.extract.discovery.matching import matches, searched_words
from crawler.extract.document import Document
from crawler.extract.visible.flow import Span
from crawler.extract.visible.zones import NAVIGATION, ancestors, names
from crawler.extract.words import any_word
from crawler.urls import without_tracking

MAX_LINKS = 20_000
_LONGEST_CARD = 2_000  # characters of text
_TALLEST_CARD = 10  # levels of elements
_LONGEST_LABEL = 200
_PRICE_BEFORE, _PRICE_AFTER = 150, 400  # characters from a link within which a price makes it a candidate
_TALLEST_MENU = 30
_MORE_PRICES = 2  # a former price and one before tax; a box that gains more has met another card

# The merit of a link, as the one that leads to its card's product.
_ANY_LINK = 0.5
_PICTURE = _TITLE = _PRODUCT_PATH = 2.0
_OWN_WORDS = 1.0  # a label that other cards do not share, as they do "Details"
_NAME_LENGTH = 50  # a label up to this long gains half a point, so that a name beats a brand
_ASIDE = -1.5  # it is named for a brand, a swatch or the reviews
_REPEATED = -2.0  # many cards link to the same page, as to a seller's
_MOST_REPEATS = 3  # the picture, the title and a button

_NOT_A_PRODUCT = re.compile(
    rf"[/=]{any_word('urls.account')}(?:[/?&.]|$)|\.(?:jpe?g|png|gif|webp|pdf|zip)(?:\?|$)"
)
TITLES = ':is(h2, h3, h4, h5, [class*="title" i], [class*="name" i], .product-item-link, .product)'
_SIDE_LINK = re.compile(any_word("card_names.side_link"))


@dataclass(slots=True, eq=False)
class CardBlock:
    url: str
    link: LexborNode
    box: LexborNode
    span: Span
    shape: int  # the same for links that one template made
    text: str
    priced: bool = False
    pictured: bool = False
    titled: bool = False
    merit: float = 0


def find_cards(document: Document) -> list[CardBlock]:
    """One card for each block, in page order. Of a block's several links, the product's own wins."""
    shapes: dict[int, list[CardBlock]] = defaultdict(list)
    for card in _links(document):
        shapes[card.shape].append(card)
    cards = [card for alike in shapes.values() for card in _with_boxes(document, alike)]
    _weigh(cards)
    return sorted(_winners([card for card in cards if card.merit > 0]), key=lambda card: card.span)


def bare_results(document: Document) -> list[CardBlock]:
    """A search's results that show no price and no picture: links with its words, and those like them."""
    view, query = document.view, searched_words(document.url)
    if not query:
        return []
    top = view.flow.start(view.heading) if view.heading else 0
    paths: dict[int, int] = {}
    shapes: dict[int, list[CardBlock]] = defaultdict(list)
    for link, href in document.links[:MAX_LINKS]:
        if view.flow.start(link) < top or view.zones.of(link) or not (url := _target(document, href)):
            continue
        # "Did you mean" and the pager lead to searches.
        if searched_words(url) is None or PRODUCT_PATH.search(url):
            card = _block(document, link, url, paths)
            shapes[card.shape] += [card] if card.text and not LISTING_PATH.search(url) else []
    hits = {shape: sum(matches(query, card.text) for card in alike) for shape, alike in shapes.items()}
    best = max(hits, key=hits.__getitem__, default=0)
    return _with_boxes(document, shapes[best]) if hits.get(best) else []


def _block(document: Document, link: LexborNode, url: str, paths: dict[int, int]) -> CardBlock:
    flow, parent = document.view.flow, link.parent or link
    shape = hash((_tag_path(parent, paths), first_class(link), first_class(parent)))
    start, end = span = flow.span(link)
    return CardBlock(url, link, link, span, shape, flow.text[start : min(end - 1, start + _LONGEST_LABEL)])


def _links(document: Document) -> list[CardBlock]:
    here = without_tracking(document.url)
    pictured = _links_around(document, "a :is(img, picture)")
    titled = _links_around(document, f"a {TITLES}, {TITLES} > a, a{TITLES}")
    paths: dict[int, int] = {}
    targets: dict[str, str | None] = {}  # a card's picture, title and button all have the same link
    cards = []
    for link, href in _outside_menus(document, pictured | titled):
        if href not in targets:
            targets[href] = _target(document, href)
        if (url := targets[href]) is None or url == here:
            continue
        card = _block(document, link, url, paths)
        card.pictured, card.titled = link.mem_id in pictured, bool(card.text) and link.mem_id in titled
        if card.pictured or not _is_filter(document, card):
            cards.append(card)
    return cards


def _target(document: Document, href: str) -> str | None:
    url = without_tracking(document.absolute(href) or "")
    is_page = document.is_on_site(url) and not _NOT_A_PRODUCT.search(url)
    return url if is_page and not (changes_state(url) or names_category(url)) else None


def _is_filter(document: Document, card: CardBlock) -> bool:
    """A link that narrows this page's query, or names a range of prices on it."""
    path, _, query = document.url.partition("?")
    narrows = (query and query in card.url) or document.view.count_prices(card.span)
    return bool(narrows) and card.url.startswith(f"{path}?") and not PRODUCT_PATH.search(card.url)


def _links_around(document: Document, selector: str) -> set[int]:
    links = set()
    for element in document.tree.css(selector)[:MAX_LINKS]:
        node: LexborNode | None = element
        while node is not None and node.tag != "a":
            node = node.parent
        links.add(node.mem_id if node else 0)
    return links


def _outside_menus(document: Document, prominent: set[int]) -> Iterator[tuple[LexborNode, str]]:
    """The links that could be a card's: prominent, close to a price, or with a product's kind of path."""
    view = document.view
    menu_end = 0
    for link, href in document.links[:MAX_LINKS]:
        start = view.flow.start(link)
        if start < menu_end:
            continue
        if not (
            link.mem_id in prominent
            or view.count_prices((start - _PRICE_BEFORE, start + _PRICE_AFTER))
            or "/product" in href
        ):
            continue
        if not view.zones.of(link) & NAVIGATION:
            yield link, href
            continue
        menu = [link, *(node for node in ancestors(link, _TALLEST_MENU) if view.zones.of(node) & NAVIGATION)][
            -1
        ]
        start, end = view.flow.span(menu)
        # A menu whose end tag is missing holds the whole page.
        menu_end = 0 if menu.css_first("main") else end


def _tag_path(element: LexborNode, known: dict[int, int]) -> int:
    unknown = []
    node: LexborNode | None = element
    while node is not None and node.mem_id not in known:
        unknown.append(node)
        node = node.parent
    path = 0 if node is None else known[node.mem_id]
    for node in reversed(unknown):
        path = known[node.mem_id] = hash((path, node.tag))
    return path


def first_class(element: LexborNode) -> str:
    first = "".join((element.attrs.get("class") or "").split(None, 1)[:1])
    return "" if first in ("odd", "even", "first", "last") else first.rstrip("0123456789")


def _with_boxes(document: Document, alike: list[CardBlock]) -> list[CardBlock]:
    """Grow each link's box until it would meet a like link to another page, or the page's heading."""
    view = document.view
    owner: dict[int, str | None] = {}
    for card in alike if len(alike) > 1 else ():
        for node in ancestors(card.link, _TALLEST_CARD):
            if owner.setdefault(node.mem_id, card.url) != card.url:
                owner[node.mem_id] = None
                break
    heading = view.flow.start(view.heading) if view.heading else -1
    for card in alike:
        prices = 0
        for node in ancestors(card.link, _TALLEST_CARD):
            if owner.get(node.mem_id, card.url) is None:
                break
            start, end = span = view.flow.span(node)
            count = prices if prices and span == card.span else view.count_prices(span)
            if (
                end - start > _LONGEST_CARD
                or start <= heading < end
                or (prices and count > prices + _MORE_PRICES)
            ):
                break
            card.box, card.span, card.priced, prices = node, span, count > 0, count
            if prices and (len(alike) == 1 or node.tag in ("li", "article", "tr")):
                break
    return alike


def _weigh(cards: list[CardBlock]) -> None:
    """A product's link shows its picture or its name; other links say the same in every card."""
    labels = Counter(text for text, _ in {(card.text, card.url) for card in cards})
    repeats = Counter((card.shape, card.url) for card in cards)
    pictured = {card.url for card in cards if card.pictured}
    titled = {card.url for card in cards if card.titled}
    by_path = {
        url: _PRODUCT_PATH * (bool(PRODUCT_PATH.search(url)) - bool(LISTING_PATH.search(url)))
        for url in {card.url for card in cards}
    }
    aside: dict[int, bool] = {}
    for card in cards:
        if card.shape not in aside:
            aside[card.shape] = any(_SIDE_LINK.search(names(node)) for node in ancestors(card.link, 2))
        card.merit += _ASIDE * aside[card.shape]
        card.pictured, card.titled = card.url in pictured, card.url in titled
        own_words = len(card.text) > 2 and labels[card.text] <= 2
        card.merit += _ANY_LINK + _PICTURE * card.pictured + _TITLE * card.titled
        card.merit += _OWN_WORDS * own_words + min(len(card.text), _NAME_LENGTH) / (2 * _NAME_LENGTH)
        card.merit += by_path[card.url]
        card.merit += _REPEATED * (repeats[card.shape, card.url] > _MOST_REPEATS)


def _winners(cards: list[CardBlock]) -> list[CardBlock]:
    """Of the links to one product, the kind that most cards have wins: a few also have "Select options"."""
    columns = Counter(shape for shape, _ in {(card.shape, card.url) for card in cards})
    merits = {card.url: card.merit for card in sorted(cards, key=lambda card: card.merit)}

    def rank(card: CardBlock) -> tuple[float, ...]:
        length = card.span[1] - card.span[0]
        return not card.priced, -merits[card.url], -columns[card.shape], -card.merit, length

    taken: set[int] = set()
    above_taken: set[int] = set()
    winners = []
    for card in sorted(cards, key=rank):
        around = [node.mem_id for node in ancestors(card.box, _TALLEST_CARD)]
        if around[0] not in above_taken and taken.isdisjoint(around):
            taken.add(around[0])
            above_taken.update(around)
            winners.append(card)
    return winners
