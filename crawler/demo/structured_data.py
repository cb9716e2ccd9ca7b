"""A product page's JSON-LD and OpenGraph tags."""

from html import escape
from typing import Any

import orjson

from crawler.demo.generate import Review
from crawler.items import Offer, Product


def product_head(product: Product, reviews: list[Review]) -> str:
    # A "<" in a review must not be able to close the script.
    json_ld = orjson.dumps(_product(product, reviews)).decode().replace("<", "\\u003c")
    return f"""<meta property="og:type" content="product">
<meta property="og:title" content="{escape(product.name or "")}">
<meta property="og:url" content="{escape(product.url)}">
<meta property="og:image" content="{escape(product.images[0])}">
<script type="application/ld+json">{json_ld}</script>"""


def _product(product: Product, reviews: list[Review]) -> dict[str, Any]:
    data: dict[str, Any] = {
        "@context": "https://schema.org",
        "@type": "Product",
        "url": product.url,
        "name": product.name,
        "sku": product.sku,
        "description": product.description,
        "image": product.images,
        "brand": {"@type": "Brand", "name": product.brand},
        "offers": [_variant(product, offer) for offer in product.offers] or _offer(product, product),
    }
    if not product.offers:
        data |= _codes(product)
    if product.review_count:
        data["aggregateRating"] = {
            "@type": "AggregateRating",
            "ratingValue": product.rating,
            "reviewCount": product.review_count,
        }
        data["review"] = [_review(review) for review in reviews]
    return data


def _offer(product: Product, terms: Product | Offer) -> dict[str, Any]:
    return {
        "@type": "Offer",
        "url": product.url,
        "price": str(terms.price),
        "priceCurrency": terms.currency,
        "availability": f"https://schema.org/{terms.availability}",
        "seller": {"@type": "Organization", "name": product.seller},
    }


def _variant(product: Product, offer: Offer) -> dict[str, Any]:
    own = {"name": offer.name, "sku": offer.sku, "url": offer.url}
    return _offer(product, offer) | own | _codes(offer)


def _codes(item: Product | Offer) -> dict[str, str]:
    return {name: code for name, code in (("gtin13", item.gtin), ("mpn", item.mpn)) if code}


def _review(review: Review) -> dict[str, Any]:
    return {
        "@type": "Review",
        **({"name": review.title} if review.title else {}),
        "author": {"@type": "Person", "name": review.author},
        "datePublished": review.published,
        "reviewBody": review.body,
        "reviewRating": {"@type": "Rating", "ratingValue": review.rating, "bestRating": 5},
    }
