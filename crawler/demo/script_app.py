"""The app style: an empty shell, and the JSON that its script draws from."""

from typing import Any

import orjson

from crawler.demo import layout
from crawler.demo.catalogue import Catalogue
from crawler.demo.generate import Article, Variant, brand_path
from crawler.demo.language import ENGLISH
from crawler.demo.paging import Paging
from crawler.demo.theme import Theme
from crawler.demo.words import BRANDS, CATEGORY


class ScriptApp(Theme):
    """Answers a page's own path with the shell, and the same path under /api with its contents."""

    def home(self, origin: str) -> bytes:
        return _shell(f"{origin}/")

    def listing(self, origin: str, title: str, paging: Paging) -> bytes:
        return _shell(origin + paging.url(paging.page))

    def product(self, origin: str, article: Article, chosen: Variant | None) -> bytes:
        return _shell(origin + article.path)

    def reviews(self, origin: str, article: Article, paging: Paging) -> bytes:
        return _shell(origin + article.path)

    def notice(self, url: str, heading: str) -> bytes:
        return _shell(url)

    def constants(self) -> bytes:
        """JavaScript that goes in front of app.js, as a bundler would put it."""
        site = {
            "header": self._header.decode(),
            "footer": self._footer.decode(),
            "availability": ENGLISH.availability,
        }
        return b"const SITE = %s;\n" % orjson.dumps(site)


def _shell(canonical: str) -> bytes:
    head = '<script defer src="/static/app.js"></script>'
    body = b'<div id="app"></div>\n<noscript>This shop needs JavaScript.</noscript>'
    return layout.document(ENGLISH, "Shop", canonical, head, body)


def listing_json(catalogue: Catalogue, title: str, paging: Paging) -> dict[str, Any]:
    items = [_summary(catalogue, catalogue.article(number)) for number in paging.shown]
    return {"title": title, "total": len(paging.everything), "items": items, "next": paging.next_url}


def product_json(catalogue: Catalogue, article: Article) -> dict[str, Any]:
    return _summary(catalogue, article) | {
        "sku": article.sku,
        "brand": article.brand,
        "seller": article.seller,
        "description": article.description,
        "availability": article.availability,
        "gtin": article.gtin,
        "mpn": article.mpn,
        "specs": article.specs,
        "breadcrumbs": {CATEGORY: "/search", article.brand: brand_path(BRANDS.index(article.brand))},
        "variants": [each._asdict() | {"currency": catalogue.currency} for each in article.variants],
        "related": [_summary(catalogue, other) for other in catalogue.related(article.number)],
    }


def reviews_json(catalogue: Catalogue, article: Article, paging: Paging) -> dict[str, Any]:
    items = [review._asdict() for review in catalogue.reviews(article, paging.shown)]
    return {"total": article.review_count, "items": items, "next": paging.next_url}


def _summary(catalogue: Catalogue, article: Article) -> dict[str, Any]:
    return {
        "id": article.number,
        "path": article.path,
        "name": article.name,
        "images": article.images,
        "price": article.price,
        "oldPrice": article.old_price,
        "currency": catalogue.currency,
        "rating": article.rating,
        "reviewCount": article.review_count,
    }
