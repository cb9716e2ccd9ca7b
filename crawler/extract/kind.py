"""Whether a page is about one product, lists several, or is something else."""

import re

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.listing import Listing
from crawler.extract.page import Kind
from crawler.extract.paths import PRODUCT_PATH
from crawler.extract.product import ProductReader
from crawler.extract.words import any_word

_ARTICLES = ("Article", "NewsArticle", "BlogPosting", "ScholarlyArticle", "Recipe")
_LISTING_URL = re.compile(rf"/{any_word('urls.catalogue')}/(?!.*products?/)")
_REVIEWS_URL = re.compile(rf"(?i)/{any_word('urls.reviews')}(?:/|\.html|\?|$)")
_PRODUCT_BODY = re.compile(any_word("card_names.product_body"))
_MOST_FOR_A_GRID = 5


def kind_of(document: Document, reader: ProductReader, listing: Listing) -> Kind:
    """`product`, `listing` or `other`, by points for each. Grids are costly, so they are found last."""
    if _is_declared_product(reader, listing):
        return "product"
    for_product, for_listing = _product_hints(document, reader), _listing_hints(document, listing)
    if not for_product and not document.view.prices and is_article(document):
        return "other"
    if for_listing > for_product and for_listing + _grid_evidence(document, listing) >= for_product + 6:
        return "listing"
    for_product += _product_evidence(document, reader)
    if for_product > for_listing + _MOST_FOR_A_GRID:
        return "product"
    for_listing += _grid_evidence(document, listing)
    if for_product >= 3 and for_product > for_listing:
        return "product"
    if for_listing >= 2:
        return "listing"
    if sum(len(grid.cards) for grid in listing.grids if grid.of_products) >= 8 and not is_article(document):
        return "listing"
    return "product" if not listing.cards and _is_in_state(document, reader) else "other"


def is_review_address(url: str) -> bool:
    return bool(_REVIEWS_URL.search(url.partition("://")[2]))


def _is_declared_product(reader: ProductReader, listing: Listing) -> bool:
    """Categories also pose as products, for the stars in search engines, but with a range of prices."""
    if listing.is_search:
        return False
    offers = (offer for node in reader.nodes for offer in structured.children(node, "offers"))
    if any("price" in offer or "priceSpecification" in offer for offer in offers):
        return True
    return any("hasVariant" in node for node in reader.nodes)


def _product_hints(document: Document, reader: ProductReader) -> float:
    """What the URL and the markup for machines say."""
    meta = document.meta
    score = 0.0
    if reader.nodes:
        score += 3.5 + 1.5 * any("sku" in node for node in reader.nodes)
    og_type = meta.get("og:type", "").lower()
    score += 2 * (og_type in ("product", "product.item", "og:product") or og_type.endswith(":item"))
    score += 2 * ("product:price:amount" in meta or "og:price:amount" in meta)
    score += 1.5 * bool(PRODUCT_PATH.search(document.url))
    body = document.tree.body
    score += 2 * bool(body and _PRODUCT_BODY.search(body.attributes.get("class") or ""))
    return score


def _product_evidence(document: Document, reader: ProductReader) -> float:
    score = 0.0
    if shown := reader.shown_price:
        score += 1.5 + 1.5 * (shown.score >= 4)
    buttons = len(reader.area.buy_buttons)
    score += 2 * (0 < buttons <= 5)
    if sku := reader.shown_sku:
        score += 2 + 2 * (sku in document.url)
    return score - 3 * is_article(document)


def _listing_hints(document: Document, listing: Listing) -> float:
    og_type = document.meta.get("og:type", "").lower()
    declared = any(
        structured.is_a(node, "CollectionPage", "SearchResultsPage") for node in document.structured
    )
    score = 2.0 * (og_type == "product.group" or declared) + 2 * bool(_LISTING_URL.search(document.url))
    score += 2 * listing.is_search + (len(listing.declared_urls) > 1)
    return score


def _grid_evidence(document: Document, listing: Listing) -> float:
    cards = listing.cards
    if not cards:
        return 0
    prose = document.view.prose
    share = sum(card.span[1] - card.span[0] for card in cards) / (prose + 1)
    if sum(card.priced for card in cards) * 3 < len(cards):
        score = 2.0 * (share > 0.5 and (len(cards) >= 3 or listing.shows_products))
    elif len(cards) <= 3 and prose >= 1_000:
        score = 1  # a few priced links in a page of prose are offers in passing
    else:
        score = min(2 + len(cards) / 6, 2.5 if listing.is_side_show else _MOST_FOR_A_GRID)
    return score - 2 * (is_article(document) and share < 1)


def is_article(document: Document) -> bool:
    return any(structured.is_a(node, *_ARTICLES) for node in document.structured)


def _is_in_state(document: Document, reader: ProductReader) -> bool:
    return len(document.view.flow.text) < 5_000 and reader.state is not None
