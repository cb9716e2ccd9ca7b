"""A product's fields from its schema.org nodes."""

from itertools import islice

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.long_text import long_text
from crawler.extract.product.draft import MAX_OFFERS, Draft
from crawler.extract.product.fields import MAX_IMAGES, code, image_urls
from crawler.extract.product.offers import declared_gtin, declared_mpn, offer_nodes, read_offers
from crawler.extract.product.rating import count_in
from crawler.extract.product.stock import availability_word
from crawler.extract.structured import Node, children, text

_MOST_DESCRIPTIONS = 5  # of one product; any more are its variants
_MOST_SELLERS = 20


def read_schema(document: Document, nodes: list[Node], draft: Draft) -> None:
    for node in nodes[:_MOST_DESCRIPTIONS]:
        draft.fill(
            node["@syntax"],
            name=text(node.get("name")),
            sku=code(text(node.get("sku"))),
            gtin=declared_gtin(node),
            mpn=declared_mpn(node),
            description=_description(node),
            brand=text(node.get("brand")) or text(node.get("manufacturer")),
            images=image_urls(document, _images(node)),
        )
        _read_rating(children(node, "aggregateRating"), draft)
    # Some shops describe each variant as a product of its own, under the same name.
    for syntax in dict.fromkeys(node["@syntax"] for node in nodes):
        offers = (each for node in nodes if node["@syntax"] == syntax for each in read_offers(document, node))
        draft.fill_from_offers(syntax, list(islice(offers, MAX_OFFERS)))
    for node in nodes[:_MOST_DESCRIPTIONS]:
        variants = children(node, "hasVariant")[:MAX_OFFERS]
        for offer in (each for owner in (node, *variants[:1]) for each in offer_nodes(owner)[:_MOST_SELLERS]):
            draft.fill(
                node["@syntax"],
                seller=text(offer.get("seller") or offer.get("offeredBy")),
                availability=availability_word(text(offer.get("availability"))),
            )
        draft.fill(
            node["@syntax"], images=image_urls(document, (url for v in variants for url in _images(v)))
        )
    _read_rating([root for root in document.structured if _rates(root, nodes, draft)], draft)


def _description(node: Node) -> str | None:
    """An empty one can come out of a template as a stray quote."""
    markup = structured.markup(node.get("description")) or ""
    return long_text(markup) if any(map(str.isalnum, markup)) else None


def _rates(root: Node, nodes: list[Node], draft: Draft) -> bool:
    """Review apps add their rating as a node of its own, which points to the product."""
    return structured.is_a(root, "AggregateRating") and any(
        any(item is node for node in nodes) or text(item) == draft.product.name
        for item in structured.values(root.get("itemReviewed"))
    )


def _read_rating(ratings: list[Node], draft: Draft) -> None:
    for rating in ratings:
        count = text(rating.get("reviewCount")) or text(rating.get("ratingCount")) or ""
        draft.fill(rating["@syntax"], rating=structured.rating(rating), review_count=count_in(count))


def _images(node: Node) -> list[str | None]:
    return [
        structured.markup((image.get("contentUrl") or image.get("url")) if isinstance(image, dict) else image)
        for image in structured.values(node.get("image"))[:MAX_IMAGES]
    ]
