"""Whether a page is one of the shop's products, by what the shop's other product pages have."""

from typing import NamedTuple

from crawler.extract.document import Document
from crawler.extract.kinds.kind import is_article
from crawler.extract.kinds.promise import is_named_by_its_address, names_agree
from crawler.extract.listing import Listing
from crawler.extract.page import Kind
from crawler.extract.product import ProductReader
from crawler.extract.product.amounts import amounts
from crawler.extract.product.landmarks import ALIKE, UNLIKE, likeness
from crawler.extract.resolver import weights

_LONGEST_NOTICE = 1_000  # characters in long paragraphs
_TO_THE_BUTTON = 1_000  # characters of text from the price


class Fit(NamedTuple):
    kind: Kind
    fits: bool | None = None  # None unless it is, or was promised to be, a product
    is_a_stand_in: bool = False  # a notice in the shop's theme, in place of the product that was asked for


def fit_to_layout(document: Document, kind: Kind) -> Fit:
    """`kind` is what the page seems to be by itself."""
    reader = document.shared(ProductReader)
    if reader.layout is None or (kind == "listing" and document.shared(Listing).is_announced):
        return Fit(kind)
    if kind == "product" and _has_the_usual_price(reader):
        return Fit(kind, fits=True)
    share = reader.shared(likeness)
    if share is None:
        return Fit(kind)
    if share >= ALIKE:
        return Fit("product", fits=True)
    if kind == "product" and _sells(reader):
        return Fit(kind, fits=False)  # by another of the shop's layouts, or a new theme
    if kind == "listing":
        return Fit(kind)
    is_the_page_asked_for = names_agree(document) or is_named_by_its_address(document)
    if kind == "product" and is_the_page_asked_for and (share > UNLIKE or _is_promised_unpriced(reader)):
        return Fit(kind, fits=False)
    is_a_notice = not is_the_page_asked_for and document.view.prose < _LONGEST_NOTICE
    if document.expect == "product" and not document.card and not is_a_notice:
        return Fit(kind, fits=False)  # the user says so
    return Fit("other", is_a_stand_in=document.expect == "product" and is_a_notice)


def _is_promised_unpriced(reader: ProductReader) -> bool:
    """Its card stood among the products' cards, and not because an article's teaser had an amount in it."""
    document = reader.document
    is_unpriced = not (reader.shared(amounts) or (document.card and document.card.price))
    return document.expect == "product" and is_unpriced and not is_article(document)


def _has_the_usual_price(reader: ProductReader) -> bool:
    winner = reader.decision("price").winner
    is_usual = winner is not None and weights.USUAL_SLOT in winner.best.signals
    return is_usual and bool(reader.nodes or reader.area.buy_buttons)


def _sells(reader: ProductReader) -> bool:
    """Whether the page is plainly a product's whatever its theme, as an article with an amount is not."""
    document, shown = reader.document, reader.shown_price
    if reader.nodes or document.listed or document.ruled.get("price") or reader.has_state:
        return True
    if reader.area.buy_buttons:
        return bool(shown or document.expect == "product")
    if shown is None or document.expect != "product":
        return bool(shown and reader.shown_sku and not is_article(document))
    # A button that we cannot read counts by its place, and a product that is sold out has none.
    flow = document.view.flow
    buttons = (flow.start(each) for each in reader.area.in_summary('button, input[type="submit"]'))
    has_a_button = any(0 < each - shown.price.start < _TO_THE_BUTTON for each in buttons)
    return has_a_button or bool(reader.value("availability") or reader.shown_sku)
