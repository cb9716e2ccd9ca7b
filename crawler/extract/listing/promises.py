"""What a card says of its product."""

import re
from decimal import Decimal
from hashlib import blake2b

from crawler.extract.context import Card
from crawler.extract.document import Document
from crawler.extract.listing.cards import TITLES, CardBlock
from crawler.extract.text import squeeze
from crawler.extract.visible.zones import ancestors, names
from crawler.extract.words import any_word

_FORMER = re.compile(any_word("price_names.former", "price_names.struck", "price_names.other"))
_STOCK_MARKS = re.compile(r"(?i)out-?_?of-?_?stock|sold-?_?out|unavailable|backorder|disabled")
_LONGEST_NAME = 32  # enough to know a page by, and little enough for the queue


def card_of(document: Document, block: CardBlock) -> Card:
    return Card(_shortened(card_name(document, block)), _price(document, block))


def card_state(document: Document, block: CardBlock) -> str | None:
    """A digest that changes with the card's price, stock or count of reviews. None if it shows no price.

    It takes in all of the card's words, so it holds in any language, and at worst changes too often.
    """
    if not block.priced:
        return None
    shown = document.view.flow.text[slice(*block.span)], _STOCK_MARKS.findall(block.box.html or "")
    return blake2b(ascii(shown).encode(), digest_size=6).hexdigest()


def card_name(document: Document, block: CardBlock) -> str:
    view = document.view
    titles = block.link.css(TITLES)[:5]
    for element in (*titles, block.link, *block.box.css(TITLES)[:5]):
        if len(text := view.flow.text_in(element)) > 1 and not view.count_prices(view.flow.span(element)):
            return text
    image = block.box.css_first("img[alt]")
    return squeeze((image and image.attrs.get("alt")) or block.link.attrs.get("title") or "")


def _shortened(name: str) -> str | None:
    """To whole words, and without the one that the shop itself may have cut."""
    name, *rest = re.split(r"\.\.\.|…", name)
    if rest or len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME + 1].rpartition(" ")[0] or name[:_LONGEST_NAME]
    return name.strip() or None


def _price(document: Document, block: CardBlock) -> Decimal | None:
    """None unless one amount stands out, as it does not in a range."""
    view = document.view
    prices = view.prices_in(block.span)
    amounts = {price.amount for price in prices}
    if len(amounts) > 1:
        amounts = {price.amount for price in prices if not _is_former(document, price.start)}
    return amounts.pop() if len(amounts) == 1 else None


def _is_former(document: Document, position: int) -> bool:
    around = ancestors(document.view.flow.element_at(position), 3)
    return any(node.tag in ("del", "s", "strike") or _FORMER.search(names(node)) for node in around)
