"""Shopify: the lists of products that a shop offers to anyone, and the variants in its pages.

Its GraphQL and MCP interfaces are left alone, since their terms bar collecting a catalogue.
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from crawler.extract.document import Document
from crawler.extract.product.address import with_query
from crawler.extract.product.fields import code
from crawler.extract.product.state import mentions_variants, product_state, state_offer, variants_of
from crawler.extract.reviews.records import short_text
from crawler.extract.sources.answer import Fetched, rows_at
from crawler.extract.sources.clues import shopify_domain
from crawler.extract.values import money
from crawler.extract.values.text import plain
from crawler.items import Offer
from crawler.platforms.base import Platform
from crawler.platforms.catalogue import Catalogue, CataloguePage, Row, availability, listed_product

_FIRST_PAGE = "products.json?limit=250&page=1"
_ROOT = re.compile(r"https?://[^/?#]+(?:/[a-z]{2}(?:-[A-Za-z]{2})?(?=[/?#]|$))?")  # with the market's folder
_COLLECTION = re.compile(r"/collections/(?!vendors|types)([^/?#]+)/?(?:[?#]|$)")
_CURRENCY = re.compile(r"""Shopify\.currency\s*=\s*\{[^}]{0,80}?active["']?\s*:\s*["']([A-Z]{3})""")
_SEARCHED = ("title", "handle", "vendor", "product_type", "tags", "body_html")


class Shopify(Platform):
    name, title = "shopify", "Shopify"

    def search_url(self, document: Document, query: str) -> str | None:
        root = _ROOT.match(document.url) if shopify_domain(document) else None
        return root and f"{root[0]}/search?{urlencode({'q': query, 'type': 'product'})}"

    def catalogue(self, document: Document) -> Catalogue | None:
        # A shop's own page for agents names the first of these, but a merchant can remove it.
        return self._catalogue(document, f"/collections/all/{_FIRST_PAGE}", f"/{_FIRST_PAGE}")

    def category_catalogue(self, document: Document) -> Catalogue | None:
        collection = _COLLECTION.search(document.url)
        return collection and self._catalogue(document, f"/collections/{collection[1]}/{_FIRST_PAGE}")

    def read_catalogue(
        self, catalogue: Catalogue, fetched: Fetched, headers: Mapping[str, str]
    ) -> CataloguePage:
        root = _ROOT.findall(fetched.route.url)[0]
        rows = [
            _row(each, root, catalogue.currency) for each in rows_at(fetched.json(), "products", "handle")
        ]
        # There is no total, so only an empty page ends the list. Past 25,000 products the shop refuses.
        return CataloguePage(rows, fetched.following_url("page") if rows else None)

    def variants(self, document: Document) -> list[Offer]:
        """A page's product JSON counts in hundredths, whatever the currency."""
        state = document.lasting(product_state).data if document.lasting(mentions_variants) else {}
        offers = []
        for variant in variants_of(state) if "handle" in state or "gid" in state else ():
            offer = state_offer(variant, in_cents=True)
            if (number := (short_text(variant.get("id")) or "").rpartition("/")[2]).isdigit():
                offer.url = with_query(document.url, f"variant={number}")
            offers.append(offer)
        return [offer for offer in offers if offer.price]

    def _catalogue(self, document: Document, *paths: str) -> Catalogue | None:
        root = _ROOT.match(document.url)
        if not (root and shopify_domain(document)):
            return None
        # The list has the prices of the visitor's market, and does not name their currency.
        currency = _CURRENCY.search(document.html)
        urls = tuple(root[0] + path for path in paths)
        return Catalogue(
            self.name, urls, listing=f"{root[0]}/collections/all", currency=currency[1] if currency else None
        )


def _row(row: dict[str, Any], root: str, currency: str | None) -> Row:
    url = f"{root}/products/{quote(str(row['handle']), safe='')}"
    variants = rows_at(row, "variants", "id") if row.get("variants") else []
    offers = [_offer(variant, url, currency) for variant in variants]
    product = listed_product(url, short_text(row.get("title")), None, offers or [Offer()])
    words = " ".join(plain(str(row.get(key) or "")) for key in _SEARCHED)
    return Row(url, product, "variable" if product.offers else "simple", words)


def _offer(variant: dict[str, Any], url: str, currency: str | None) -> Offer:
    return Offer(
        name=short_text(variant.get("title")),
        sku=code(short_text(variant.get("sku"))),
        price=money.amount(variant.get("price")),
        list_price=money.amount(variant.get("compare_at_price")),
        currency=currency,
        availability=availability(variant.get("available")),
        url=f"{url}?variant={quote(str(variant['id']))}",
    )
