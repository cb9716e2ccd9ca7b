"""What a card says of its product."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from hashlib import blake2b
from typing import Any

from selectolax.lexbor import LexborNode

from crawler.extract.context import Card
from crawler.extract.document import Document
from crawler.extract.listing.cards import MAX_LINKS, TITLES, CardBlock, first_class
from crawler.extract.product.statements import availability_word
from crawler.extract.values.text import squeeze
from crawler.extract.visible.zones import ancestors, names
from crawler.extract.words import any_word
from crawler.items import Product

_FORMER = re.compile(any_word("price_names.former", "price_names.other"))
_STRUCK = re.compile(any_word("price_names.struck"))
_STOCK_MARKS = re.compile(r"(?i)out-?_?of-?_?stock|sold-?_?out|unavailable|backorder|disabled")
_CUT = re.compile(r"\.\.\.|…")
_AMOUNT = re.compile(r"\d(?:[\d.,' ]*\d)?")
_CONTROLS = 'button, a[class*="button" i], a[class*="btn" i]'
_LONGEST_PRICE_BOX = 80  # characters
_MOST_NAMESAKES = 2  # a label that leads to more pages than this is no product's name
_MOST_LINKS = 5
_LONGEST_NAME = 32  # enough to know a page by, and little enough for the queue


def card_of(document: Document, block: CardBlock) -> Card:
    return Card(_shortened(_name(document, block)), _price(document, block))


def card_state(document: Document, block: CardBlock) -> str | None:
    """A digest that changes with the card's price, stock or count of reviews. None if it shows no price.

    It takes in all of the card's words, so it holds in any language, and at worst changes too often.
    """
    if not block.priced:
        return None
    shown = document.view.flow.text[slice(*block.span)], _STOCK_MARKS.findall(block.box.html or "")
    return blake2b(ascii(shown).encode(), digest_size=6).hexdigest()


def card_product(document: Document, block: CardBlock) -> Product | None:
    """What a card shows of its product's terms. None unless it has a whole name and one price."""
    view, name, price = document.view, _name(document, block), _price(document, block)
    if not (name and price) or _CUT.search(name):
        return None
    former = {amount for amount in _amounts(document, block).values() if amount > price}
    lines = view.flow.text[slice(*block.span)].split("\n")
    classes = " ".join(node.attrs.get("class") or "" for node in ancestors(block.box, 2)).split()
    stock = {availability_word(said) for said in (*lines, *classes) if said != name} - {None}
    shown: dict[str, Any] = {
        "name": name,
        "price": price,
        "list_price": former.pop() if len(former) == 1 else None,
        "availability": stock.pop() if len(stock) == 1 else None,
    }
    return Product(
        url=block.url, only="card", sources={field: "card" for field in shown if shown[field]}, **shown
    )


def card_kind(document: Document, block: CardBlock, product: Product) -> str:
    """Two lines: the card's template, and the words around its prices and on its buttons, in any language."""
    flow, name = document.view.flow, product.name or ""
    template = " ".join(f"{node.tag}.{first_class(node)}" for node in ancestors(block.link, 2))
    priced = (_words_around(document, position, name) for position in _amounts(document, block))
    said = " ".join([*priced, *map(flow.text_in, block.box.css(_CONTROLS))]).replace(name, "")
    marks = sorted(set(_STOCK_MARKS.findall(block.box.html or "")))
    return f"{template}\n{_AMOUNT.sub('0', said)} {marks} {product.availability}"


def _words_around(document: Document, position: int, name: str) -> str:
    """The text of the price's own box, such as "From €9.99" or "€2.50 per metre"."""
    flow = document.view.flow
    texts = [flow.text_in(element) for element in ancestors(flow.element_at(position), 4)]
    return max(
        (text for text in texts if len(text) <= _LONGEST_PRICE_BOX and name not in text), key=len, default=""
    )


class _Labels:
    """The labels of a page's links, by where they lead."""

    def __init__(self, document: Document) -> None:
        self.links: defaultdict[str, list[LexborNode]] = defaultdict(list)
        for link, href in document.links[:MAX_LINKS]:
            self.links[href].append(link)
        labels = ({document.view.flow.text_in(link) for link in links} for links in self.links.values())
        targets = Counter(label for own in labels for label in own)
        self.common = {label for label, count in targets.items() if count > _MOST_NAMESAKES}


def _name(document: Document, block: CardBlock) -> str:
    """The winning link may only say "Read more", while another to the same page bears the name."""
    view, labels = document.view, document.shared(_Labels)
    links = [block.link, *labels.links[block.link.attrs.get("href") or ""][:_MOST_LINKS]]
    titles = (title for link in links for title in link.css(TITLES)[:_MOST_LINKS])
    for element in (*titles, *links, *block.box.css(TITLES)[:_MOST_LINKS]):
        text = view.flow.text_in(element)
        if len(text) > 1 and text not in labels.common and not view.count_prices(view.flow.span(element)):
            return text
    image = block.box.css_first("img[alt]")
    label = squeeze((image and image.attrs.get("alt")) or block.link.attrs.get("title") or "")
    return label or _longest_line(document, block.link)


def _longest_line(document: Document, link: LexborNode) -> str:
    """For a link that wraps its whole card, and names no part of it as the title."""
    view = document.view
    start, end = view.flow.span(link)
    priced = {view.flow.line_at(price.start) for price in view.prices_in((start, end))}
    lines = range(view.flow.line_at(start), view.flow.line_at(end - 1) + 1) if start < end else ()
    return max((view.flow.lines[line] for line in lines if line not in priced), key=len, default="")


def _shortened(name: str) -> str | None:
    """To whole words, and without the one that the shop itself may have cut."""
    name, *rest = _CUT.split(name)
    if rest or len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME + 1].rpartition(" ")[0] or name[:_LONGEST_NAME]
    return name.strip() or None


def _amounts(document: Document, block: CardBlock) -> dict[int, Decimal]:
    """By position. An amount in a long sentence is part of the description."""
    flow = document.view.flow
    return {
        price.start: price.amount
        for price in document.view.prices_in(block.span)
        if len(flow.lines[flow.line_at(price.start)]) <= _LONGEST_PRICE_BOX
    }


def _price(document: Document, block: CardBlock) -> Decimal | None:
    """None unless one amount stands out, as it does not in a range."""
    shown = _amounts(document, block)
    has_several = len(set(shown.values())) > 1
    amounts = {amount for at, amount in shown.items() if not _is_former(document, at, by_name=has_several)}
    return amounts.pop() if len(amounts) == 1 else None


def _is_former(document: Document, position: int, *, by_name: bool) -> bool:
    """Themes also name the only price "regular", but they do not strike it out."""
    return any(
        node.tag in ("del", "s", "strike")
        or _STRUCK.search(f"{node.attrs.get('class')} {node.attrs.get('style')}".lower())
        or (by_name and _FORMER.search(names(node)))
        for node in ancestors(document.view.flow.element_at(position), 3)
    )
