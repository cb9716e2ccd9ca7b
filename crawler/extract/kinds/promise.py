"""Whether a page is what the link to it promised."""

from crawler.extract.addresses.url_parts import segments
from crawler.extract.document import Document
from crawler.extract.kinds.kind import is_article, kind_of
from crawler.extract.listing import Listing
from crawler.extract.page import Kind
from crawler.extract.product import ProductReader
from crawler.extract.values.text import share_in, words
from crawler.extract.visible.heading import heading_text

_SAME_NAME = 0.75  # the share of a card's words in the page's heading and title; cards add a brand or a size


def kind_as_promised(document: Document, reader: ProductReader, listing: Listing) -> Kind | None:
    """The page's kind where a promise settles it, in any language. None leaves it to the page alone."""
    if document.expect == "listing":
        return "listing" if listing.is_search or len(listing.cards) > 1 or not reader.nodes else None
    if not (document.expect or document.card) or (listing.is_search and not document.expect):
        return None
    if document.card is None:
        return "product" if document.view.flow.text.strip() or reader.nodes or reader.has_state else None
    if reader.nodes and kind_of(document, reader, listing) == "product":
        return "product"
    is_offered = bool(reader.shown_price and reader.area.buy_buttons)
    if names_agree(document):
        if document.expect or is_offered or (reader.shown_price and not is_article(document)):
            return "product"
        return None
    if not document.expect:
        return None
    shown = reader.shown_price
    if shown and shown.price.amount == document.card.price and not _shows_card_again(document, listing):
        return "product"
    # The theme's side boxes lend prices even to an error page, so a price alone proves nothing here.
    kind = kind_of(document, reader, listing)
    if kind == "other" and is_named_by_its_address(document):
        return "product"
    is_doubtful = document.card.name and not (is_offered or reader.has_state or reader.shown_sku)
    return "other" if kind == "product" and is_doubtful and listing.grids else kind


def names_agree(document: Document) -> bool:
    """Whether the page gives itself the name that its card showed."""
    if not (name := document.card and document.card.name):
        return False
    heading = document.view.heading
    own = f"{heading_text(heading) if heading else ''} {document.titles}"
    # Some scripts have no spaces, and then a name that was cut short is only part of a word.
    return share_in(name, own) >= _SAME_NAME or 0 < len("".join(words(name))) == _found_in(name, own)


def is_named_by_its_address(document: Document) -> bool:
    """As an error page never is. It serves where the card's name was misread."""
    name = heading_text(heading) if (heading := document.view.heading) else ""
    return len(words(name)) > 1 and share_in(name, "".join(segments(document.url)[-1:])) >= _SAME_NAME


def _found_in(name: str, text: str) -> int:
    letters = "".join(words(name))
    return len(letters) if letters in "".join(words(text)) else 0


def _shows_card_again(document: Document, listing: Listing) -> bool:
    """A category that the link fell back on shows the same price, in a card."""
    assert document.card
    shown = (price.amount for card in listing.cards for price in document.view.prices_in(card.span))
    return any(amount == document.card.price for amount in shown)
