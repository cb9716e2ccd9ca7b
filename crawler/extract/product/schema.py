"""What a product's schema.org nodes say of it."""

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.product.area import Area
from crawler.extract.product.fields import MAX_IMAGES, MAX_OFFERS, code, distinct, image_urls, with_offers
from crawler.extract.product.offers import declared_gtin, declared_mpn, offer_nodes, read_offers
from crawler.extract.product.rating import count_in
from crawler.extract.product.statements import availability_word
from crawler.extract.product.subject import subject_nodes
from crawler.extract.resolver.candidates import Account
from crawler.extract.structured import Node, children, text
from crawler.extract.values.long_text import long_text
from crawler.items import Offer

_MOST_DESCRIPTIONS = 5  # of one product; any more are its variants
_MOST_SELLERS = 20
_PATHS = {
    "price": "offers.price",
    "currency": "offers.priceCurrency",
    "availability": "offers.availability",
    "rating": "aggregateRating.ratingValue",
    "review_count": "aggregateRating.reviewCount",
    "images": "image",
}


def schema_accounts(area: Area) -> list[Account]:
    """One for each node, since a theme and its plugins each describe the product in their own way."""
    document, nodes = area.document, area.lasting(subject_nodes)
    accounts: list[Account] = []
    for syntax in dict.fromkeys(node["@syntax"] for node in nodes):
        own = [node for node in nodes if node["@syntax"] == syntax][:MAX_OFFERS]
        offers = [read_offers(document, node) for node in own]
        variants = _as_variants(offers)
        for nth, node in enumerate(own[:_MOST_DESCRIPTIONS]):
            values = with_offers(_values(document, node), variants or offers[nth])
            if (
                len(offers[nth]) == 1 and offers[nth][0].availability
            ):  # the new item's, if a used one is first
                values["availability"] = offers[nth][0].availability
            is_a_range = any("lowPrice" in each for each in children(node, "offers"))
            accounts.append(
                Account(syntax, values, _PATHS | {"price": "offers.lowPrice"} if is_a_range else _PATHS, nth)
            )
    names = {each.values.get("name") for each in accounts} - {None}
    apart = (root for root in document.structured if _rates(root, nodes, names))
    return accounts + [Account(root["@syntax"], _rating([root])) for root in apart]


def _as_variants(offers: list[list[Offer]]) -> list[Offer]:
    """Some shops describe each variant as a product of its own, under the same name."""
    if any(len(each) > 1 for each in offers):
        return []
    lone = distinct(offer for each in offers for offer in each)
    return lone if len({each.sku or each.gtin or each.url for each in lone} - {None}) > 1 else []


def _values(document: Document, node: Node) -> dict[str, object]:
    variants = children(node, "hasVariant")[:MAX_OFFERS]
    offers = [each for owner in (node, *variants[:1]) for each in offer_nodes(owner)[:_MOST_SELLERS]]
    sellers = (text(each.get("seller") or each.get("offeredBy")) for each in offers)
    stock = (availability_word(text(each.get("availability"))) for each in offers)
    return _rating(children(node, "aggregateRating")) | {
        "name": text(node.get("name")),
        "sku": code(text(node.get("sku"))),
        "gtin": declared_gtin(node),
        "mpn": declared_mpn(node),
        "description": _description(node),
        "brand": text(node.get("brand")) or text(node.get("manufacturer")),
        "images": image_urls(document, _images(node) or (url for each in variants for url in _images(each))),
        "seller": next(filter(None, sellers), None),
        "availability": next(filter(None, stock), None),
    }


def _description(node: Node) -> str | None:
    """An empty one can come out of a template as a stray quote."""
    markup = structured.markup(node.get("description")) or ""
    return long_text(markup) if any(map(str.isalnum, markup)) else None


def _rates(root: Node, nodes: list[Node], names: set[str | None]) -> bool:
    """Review apps add their rating as a node of its own, which points to the product."""
    return structured.is_a(root, "AggregateRating") and any(
        any(item is node for node in nodes) or text(item) in names
        for item in structured.values(root.get("itemReviewed"))
    )


def _rating(ratings: list[Node]) -> dict[str, object]:
    rating = ratings[0] if ratings else {}
    count = text(rating.get("reviewCount")) or text(rating.get("ratingCount")) or ""
    return {"rating": structured.rating(rating), "review_count": count_in(count)} if rating else {}


def _images(node: Node) -> list[str | None]:
    return [
        structured.markup((image.get("contentUrl") or image.get("url")) if isinstance(image, dict) else image)
        for image in structured.values(node.get("image"))[:MAX_IMAGES]
    ]
