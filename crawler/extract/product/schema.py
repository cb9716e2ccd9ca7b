"""A product's fields from its schema.org nodes."""

import re
from decimal import Decimal
from itertools import islice

from crawler.extract import money, structured
from crawler.extract.document import Document
from crawler.extract.product.draft import Draft
from crawler.extract.product.fields import MAX_IMAGES, code, image_urls, long_text
from crawler.extract.product.stock import availability_word
from crawler.extract.structured import Node, children, text
from crawler.items import Offer

MAX_OFFERS = 2_000

_NOT_THE_SELLING_PRICE = re.compile("List|Strikethrough|MSRP|SRP|Invoice|MinimumAdvertised")
_GROUPED_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def read_schema(document: Document, nodes: list[Node], draft: Draft) -> None:
    for node in nodes[:5]:
        source = node["@syntax"]
        draft.fill(
            source,
            name=text(node.get("name")),
            sku=code(text(node.get("sku"))),
            description=long_text(structured.markup(node.get("description"))),
            brand=text(node.get("brand")) or text(node.get("manufacturer")),
            images=image_urls(document, _images(node)),
        )
        _read_rating(children(node, "aggregateRating"), draft)
    # Some shops describe each variant as a product of its own, under the same name.
    for syntax in dict.fromkeys(node["@syntax"] for node in nodes):
        alike = [node for node in nodes if node["@syntax"] == syntax]
        offers = (offer for node in alike for offer in _offers(node))
        draft.fill_from_offers(syntax, list(islice(offers, MAX_OFFERS)))
    for node in nodes[:5]:
        variants = children(node, "hasVariant")[:MAX_OFFERS]
        for offer in (each for owner in (node, *variants[:1]) for each in _offer_nodes(owner)[:20]):
            draft.fill(
                node["@syntax"],
                seller=text(offer.get("seller") or offer.get("offeredBy")),
                availability=availability_word(text(offer.get("availability"))),
            )
        draft.fill(
            node["@syntax"], images=image_urls(document, [url for v in variants for url in _images(v)[:10]])
        )
    _read_rating([root for root in document.structured if _rates(root, nodes, draft)], draft)


def _rates(root: Node, nodes: list[Node], draft: Draft) -> bool:
    """Review apps add their rating as a node of its own, which points to the product."""
    return structured.is_a(root, "AggregateRating") and any(
        any(item is node for node in nodes) or text(item) == draft.product.name
        for item in structured.values(root.get("itemReviewed"))
    )


def _read_rating(ratings: list[Node], draft: Draft) -> None:
    for rating in ratings:
        count = text(rating.get("reviewCount")) or text(rating.get("ratingCount")) or ""
        digits = re.search(r"\d{1,3}(?:[,. ]\d{3}){1,2}(?!\d)|\d{1,9}", count)
        declared = int(re.sub(r"\D", "", digits[0])) if digits else None
        draft.fill(rating["@syntax"], rating=structured.rating(rating), review_count=declared)


def _images(node: Node) -> list[str | None]:
    return [
        structured.markup((image.get("contentUrl") or image.get("url")) if isinstance(image, dict) else image)
        for image in structured.values(node.get("image"))[:MAX_IMAGES]
    ]


def _offer_nodes(node: Node) -> list[Node]:
    outer = children(node, "offers")[:MAX_OFFERS] or children(node, "offer")[:MAX_OFFERS]
    return [*outer, *(inner for offer in outer[:10] for inner in children(offer, "offers"))][:MAX_OFFERS]


def _offers(node: Node) -> list[Offer]:
    variants = [
        _offer(next(iter(children(variant, "offers")), {}), variant)
        for variant in children(node, "hasVariant")[:MAX_OFFERS]
        if "offers" in variant
    ]
    if variants:
        return variants
    nodes = _offer_nodes(node) or [node]
    singles = [offer for offer in nodes if "offers" not in offer and "lowPrice" not in offer]
    offers = [_offer(offer, next(iter(children(offer, "itemOffered")), {})) for offer in singles]
    if not any(offer.price for offer in offers):
        offers = [_offer(offer, {}) for offer in nodes]
    if len(offers) == 1 and not offers[0].sku:
        offers[0].sku = code(text(node.get("sku")))
    if node["@syntax"] != "json-ld" and not any(offer.sku or offer.name for offer in offers):
        # Nameless offers further down a product's markup are those of its accessories.
        return [offer for offer in offers if offer.price][:1] or offers[:1]
    return offers


def _offer(node: Node, variant: Node) -> Offer:
    specifications = [
        specification
        for specification in children(node, "priceSpecification")[:20]
        if not _NOT_THE_SELLING_PRICE.search(text(specification.get("priceType")) or "")
        and not ({"referenceQuantity", "validForMemberTier", "billingDuration"} & specification.keys())
    ]
    holders = [node, *specifications]
    currency = next(filter(None, (money.currency_code(text(h.get("priceCurrency"))) for h in holders)), None)
    prices = (_price(h.get(key), currency) for h in holders for key in ("price", "lowPrice", "minPrice"))
    return Offer(
        name=text(variant.get("name")) or (None if "offers" in node else text(node.get("name"))),
        sku=code(text(variant.get("sku")) or text(node.get("sku"))),
        price=next(filter(None, prices), None),
        currency=currency,
        availability=availability_word(text(node.get("availability"))),
    )


def _price(value: object, currency: str | None) -> Decimal | None:
    first = next(iter(structured.values(value)), None)
    if isinstance(first, int | float):
        return money.amount(first)
    written = text(first) or ""
    if _GROUPED_OR_DECIMAL.fullmatch(written) and currency not in money.THREE_DECIMALS:
        return None  # 1.299 by the standard, 1299 by many a template: the visible page will tell
    return money.amount(written, currency)
