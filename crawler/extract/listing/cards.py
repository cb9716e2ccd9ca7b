"""Cards: the small blocks that each link to one product, usually with its picture and price."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.visible.flow import Span
from crawler.extract.visible.zones import NAVIGATION, ancestors, names
from crawler.urls import without_tracking

MAX_LINKS = 20_000
_LONGEST_CARD = 2_000
_TALLEST_CARD = 10

PRODUCT_PATH = re.compile(
    r"/(?:products?|produ[ck]t[eos]?|produits?|prodott[oi]|artikel|items?|itm|dp|pdp?|ip|p|detail)/[^/?]"
    r"|[-_/]p-?\d{3,}|[?&](?:products?_?id|pid|sku)=",
    re.IGNORECASE,
)
_NOT_A_PRODUCT = re.compile(
    r"[/=](?:cart|basket|checkout|wishlist|compare|login|account|signin|quick-?view)(?:[/?&.]|$)"
    r"|[?&](?:add[-_]to[-_]\w+|action=(?:add|buy)\w*)|\.(?:jpe?g|png|gif|webp|pdf|zip)(?:\?|$)"
)
_LISTING_PATH = re.compile(r"/(?:collections|categor\w+|brands?|manufacturers?|sellers?|tags?|c)/[^/]*/?$")
_TITLE_NAME = re.compile(r"title|name|titel|titre|heading|product (?:item )?link")
_SIDE_LINK = re.compile(r"brand|vendor|seller|manufacturer|categor|swatch|review|rating|wish|compare|badge")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(slots=True)
class Card:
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


def find_cards(document: Document) -> list[Card]:
    """One card for each block, in page order. Of a block's several links, the product's own wins."""
    shapes: dict[int, list[Card]] = defaultdict(list)
    for card in _links(document):
        shapes[card.shape].append(card)
    cards = [card for alike in shapes.values() for card in _with_boxes(document, alike)]
    _weigh(cards)
    return sorted(_winners([card for card in cards if card.merit > 0]), key=lambda card: card.span)


def _links(document: Document) -> list[Card]:
    view = document.view
    here = without_tracking(document.url)
    paths: dict[int, int] = {}
    cards = []
    for link, href in document.links[:MAX_LINKS]:
        if view.zones.of(link) & NAVIGATION or not (url := document.absolute(href)):
            continue
        url = without_tracking(url)
        if url == here or not document.is_on_site(url) or _NOT_A_PRODUCT.search(url):
            continue
        parent = link.parent or link
        shape = hash((_tag_path(parent, paths), _first_class(link), _first_class(parent)))
        cards.append(Card(url, link, link, view.flow.span(link), shape, view.flow.text_in(link, 200)))
    return cards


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


def _first_class(element: LexborNode) -> str:
    first = (element.attrs.get("class") or "").lstrip().partition(" ")[0]
    return "" if first in ("odd", "even", "first", "last") else first.rstrip("0123456789")


def _with_boxes(document: Document, alike: list[Card]) -> list[Card]:
    """Grow each link's box until it would meet a like link to another page, or the page's heading."""
    view = document.view
    owner: dict[int, str | None] = {}
    for card in alike:
        for node in ancestors(card.link, _TALLEST_CARD):
            if owner.setdefault(node.mem_id, card.url) != card.url:
                if owner[node.mem_id] is None:
                    break
                owner[node.mem_id] = None
    heading = view.flow.start(view.heading) if view.heading else -1
    for card in alike:
        for node in ancestors(card.link, _TALLEST_CARD):
            start, end = span = view.flow.span(node)
            if owner.get(node.mem_id) is None or end - start > _LONGEST_CARD or start <= heading < end:
                break
            if card.priced and view.count_prices(span) > view.count_prices(card.span) + 2:
                break
            card.box, card.span, card.priced = node, span, view.count_prices(span) > 0
            if card.priced and (len(alike) == 1 or node.tag in ("li", "article", "tr")):
                break
    return alike


def _weigh(cards: list[Card]) -> None:
    """A product's link shows its picture or its name; other links say the same in every card."""
    labels = Counter(text for text, _ in {(card.text, card.url) for card in cards})
    repeats = Counter((card.shape, card.url) for card in cards)
    pictured, titled = set(), set()
    for card in cards:
        link, parent = card.link, card.link.parent or card.link
        named = f"{names(link)} {names(parent)}"
        if _SIDE_LINK.search(named):
            card.merit -= 1.5
        if link.css_first("img, picture"):
            pictured.add(card.url)
        if card.text and (parent.tag in _HEADINGS or _TITLE_NAME.search(named) or link.css_first("h2,h3,h4")):
            titled.add(card.url)
    for card in cards:
        card.pictured, card.titled = card.url in pictured, card.url in titled
        own_words = len(card.text) > 2 and labels[card.text] <= 2
        card.merit += 0.5 + 2 * card.pictured + 2 * card.titled + own_words + min(len(card.text), 50) / 100
        card.merit += 2 * bool(PRODUCT_PATH.search(card.url)) - 2 * bool(_LISTING_PATH.search(card.url))
        card.merit -= 2 * (repeats[card.shape, card.url] > 3)


def _winners(cards: list[Card]) -> list[Card]:
    taken: set[int] = set()
    above_taken: set[int] = set()
    winners = []
    for card in sorted(cards, key=lambda card: (not card.priced, -card.merit, card.span[1] - card.span[0])):
        around = [node.mem_id for node in ancestors(card.box, _TALLEST_CARD)]
        if around[0] not in above_taken and taken.isdisjoint(around):
            taken.add(around[0])
            above_taken.update(around)
            winners.append(card)
    return winners
