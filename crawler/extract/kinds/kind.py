"""Whether a page is about one product, lists several, or is something else, by points for each."""

import re

from crawler.extract import structured
from crawler.extract.addresses.paths import PRODUCT_PATH, is_home
from crawler.extract.addresses.url_parts import same_page
from crawler.extract.document import Document
from crawler.extract.listing import Listing
from crawler.extract.page import Kind
from crawler.extract.product import ProductReader
from crawler.extract.words import any_word

_ARTICLES = ("Article", "NewsArticle", "BlogPosting", "ScholarlyArticle", "Recipe")
_LISTING_URL = re.compile(rf"/{any_word('urls.catalogue')}/(?!.*products?/)")
_REVIEWS_URL = re.compile(rf"(?i)/{any_word('urls.reviews')}(?:/|\.html|\?|$)")
_PRODUCT_BODY = re.compile(any_word("card_names.product_body"))

_MARKUP = 3.5  # enough alone, though categories also pose as products
_SIGN = 2.0  # two such signs make a product, and one a listing
_WEAK_SIGN = 1.5  # one that other pages often have as well
_ARTICLE = 3.0  # an article about a product has its price and a button too
_DECLARED_RANGE = 4.0  # "Showing 1 to 12 of 40", which outweighs markup with no price
_MOST_FOR_A_GRID = 5.0
_MOST_FOR_A_CAROUSEL = 2.5  # product pages have these too
_CARDS_FOR_A_POINT = 6
_IS_A_PRODUCT, _IS_A_LISTING = 3.0, 2.0
_SURE_LEAD = 6.0  # of a listing over a product's hints, which spares reading the product

_SURE_PRICE = 4  # the score of an amount that stands where a product's price does
_MOST_BUY_BUTTONS = 5  # more belong to cards
_A_FEW_CARDS = 3
_MANY_CARDS = 8
_SOME_PROSE = 1_000  # characters
_LONGEST_SHELL = 5_000  # characters of text, on a page whose product is only in a script's state


def kind_of(document: Document, reader: ProductReader, listing: Listing) -> Kind:
    """`product`, `listing` or `other`. Grids are costly, so they are found last."""
    has_markup = bool(reader.nodes) and not _describes_a_card(document, reader, listing)
    if has_markup and _declares_an_offer(reader) and not listing.is_search:
        return "product"
    for_product = _product_hints(document, reader, has_markup=has_markup)
    for_listing = _listing_hints(document, listing)
    if not for_product and not document.view.prices and is_article(document):
        return "other"
    if (
        for_listing > for_product
        and for_listing + _grid_evidence(document, listing) >= for_product + _SURE_LEAD
    ):
        return "listing"
    hints, for_product = for_product, for_product + _product_evidence(document, reader)
    if hints and for_product > for_listing + _MOST_FOR_A_GRID + _DECLARED_RANGE * (not reader.shown_price):
        return "product"
    for_listing += _grid_evidence(document, listing)
    for_product -= _borrowed_evidence(reader, listing)
    if for_product >= _IS_A_PRODUCT and for_product > for_listing:
        return "product"
    cards = sum(len(grid.cards) for grid in listing.grids if grid.of_products)
    if for_listing >= _IS_A_LISTING or (cards >= _MANY_CARDS and not is_article(document)):
        return "listing"
    is_shell = len(document.view.flow.text) < _LONGEST_SHELL
    return "product" if is_shell and not listing.cards and reader.has_state else "other"


def is_review_address(url: str) -> bool:
    return bool(_REVIEWS_URL.search(url.partition("://")[2]))


def is_article(document: Document) -> bool:
    return any(structured.is_a(node, *_ARTICLES) for node in document.structured)


def _describes_a_card(document: Document, reader: ProductReader, listing: Listing) -> bool:
    """Themes mark up every card, and a small category may be named like one of its products."""
    url = document.absolute(structured.markup(reader.nodes[0].get("url")))
    if not url or same_page(url) in (same_page(document.url), same_page(document.canonical or document.url)):
        return False
    return any(same_page(card.url) == same_page(url) for card in listing.cards)


def _declares_an_offer(reader: ProductReader) -> bool:
    """Categories also pose as products, for the stars in search engines, but with a range of prices."""
    offers = (offer for node in reader.nodes for offer in structured.children(node, "offers"))
    if any("price" in offer or "priceSpecification" in offer for offer in offers):
        return True
    return any("hasVariant" in node for node in reader.nodes)


def _product_hints(document: Document, reader: ProductReader, *, has_markup: bool) -> float:
    """What the URL and the markup for machines say."""
    meta, body = document.meta, document.tree.body
    og_type = meta.get("og:type", "").lower()
    score = _MARKUP * has_markup
    score += _WEAK_SIGN * (has_markup and any("sku" in node for node in reader.nodes))
    score += _SIGN * (og_type in ("product", "product.item", "og:product") or og_type.endswith(":item"))
    score += _SIGN * ("product:price:amount" in meta or "og:price:amount" in meta)
    score += _WEAK_SIGN * bool(PRODUCT_PATH.search(document.url))
    return score + _SIGN * bool(body and _PRODUCT_BODY.search(body.attributes.get("class") or ""))


def _product_evidence(document: Document, reader: ProductReader) -> float:
    score = _price_evidence(reader)
    score += _SIGN * (0 < len(reader.area.buy_buttons) <= _MOST_BUY_BUTTONS)
    if sku := reader.shown_sku:
        score += _SIGN + _SIGN * (sku in document.url)
    return score - _ARTICLE * is_article(document)


def _price_evidence(reader: ProductReader) -> float:
    shown = reader.shown_price
    return _WEAK_SIGN + _WEAK_SIGN * (shown.score >= _SURE_PRICE) if shown else 0


def _borrowed_evidence(reader: ProductReader, listing: Listing) -> float:
    """The price and the buttons that seemed to be the page's own, and are those of a row of cards."""
    spans = [
        card.span
        for grid in listing.grids
        if len(grid.cards) > 1 or listing.is_announced
        for card in grid.cards
    ]

    def is_in_a_card(position: int) -> bool:
        return any(start <= position < end for start, end in spans)

    shown, buttons = reader.shown_price, reader.area.buy_buttons
    score = _price_evidence(reader) * bool(shown and is_in_a_card(shown.price.start))
    return score + _SIGN * (0 < len(buttons) <= _MOST_BUY_BUTTONS and all(map(is_in_a_card, buttons)))


def _listing_hints(document: Document, listing: Listing) -> float:
    is_declared = any(
        structured.is_a(node, "CollectionPage", "SearchResultsPage") for node in document.structured
    )
    score = _SIGN * (is_declared or document.meta.get("og:type", "").lower() == "product.group")
    score += _SIGN * bool(_LISTING_URL.search(document.url))
    score += _SIGN * listing.is_search
    return score + _SIGN / 2 * (len(listing.declared_urls) > 1)


def _grid_evidence(document: Document, listing: Listing) -> float:
    cards = listing.cards
    if not cards:
        return 0
    prose = document.view.prose
    share = sum(card.span[1] - card.span[0] for card in cards) / (prose + 1)
    if sum(card.priced for card in cards) * 3 < len(cards):
        fills_the_page = share > 1 / 2 and (len(cards) >= _A_FEW_CARDS or listing.shows_products)
        score = _SIGN * fills_the_page
    elif len(cards) <= _A_FEW_CARDS and prose >= _SOME_PROSE:
        score = _SIGN / 2  # a few priced links in a page of prose are offers in passing
    else:
        most = _MOST_FOR_A_CAROUSEL if listing.is_side_show else _MOST_FOR_A_GRID
        score = min(_SIGN + len(cards) / _CARDS_FOR_A_POINT, most)
    if not listing.is_side_show and listing.total and listing.total.before is not None:
        score += _DECLARED_RANGE * (
            listing.total.count - listing.total.before >= len(cards) and listing.shows_products
        )
    score += _SIGN * (listing.shows_products and is_home(document.url))
    return score - _SIGN * (is_article(document) and share < 1)
