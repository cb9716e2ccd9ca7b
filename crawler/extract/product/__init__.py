"""The product that a page is about."""

from price_parser import Price

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.items import Product
from crawler.urls import without_tracking


def find_product(document: Document) -> Product | None:
    nodes = [node for node in document.structured if structured.is_a(node, "Product")]
    if len(nodes) != 1:
        return None
    node = nodes[0]
    offer = next(iter(structured.children(node, "offers")), {})
    return Product(
        url=without_tracking(document.url),
        name=structured.text(node.get("name")) or document.meta.get("og:title"),
        sku=structured.text(node.get("sku")),
        price=Price.fromstring(structured.text(offer.get("price"))).amount,
        currency=structured.text(offer.get("priceCurrency")),
        availability=(structured.text(offer.get("availability")) or "").rpartition("/")[2] or None,
        description=structured.text(node.get("description")),
        brand=structured.text(node.get("brand")),
        rating=structured.rating(node.get("aggregateRating")),
    )
