"""Magento 2: its GraphQL, which needs no key, the variants in its pages, and the reviews that they load."""

import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

import orjson

from crawler.extract.decoding.loose_json import object_at
from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route, UnexpectedAnswer
from crawler.extract.product.fields import MAX_OFFERS, code
from crawler.extract.reviews.records import short_text
from crawler.extract.sources.answer import Fetched, at, count, object_in, rows_at, with_query
from crawler.extract.sources.clues import in_language, setting, url_in_script
from crawler.extract.sources.html import comments_in
from crawler.extract.structured import children, text, values
from crawler.extract.values import money
from crawler.items import Offer
from crawler.platforms.base import Platform
from crawler.platforms.catalogue import Catalogue, CataloguePage, Row, listed_product
from crawler.urls import origin_of

_REVIEWS_ON_A_PAGE = 50  # the most that its pager offers
_TERMS = "sku stock_status price_range{minimum_price{regular_price{value} final_price{value currency}}}"
_QUERY = (
    "query($page:Int){products(filter:%s,sort:%s,pageSize:100,currentPage:$page)"
    "{total_count page_info{current_page total_pages} items{__typename name url_key url_suffix "
    f"{_TERMS} ... on ConfigurableProduct{{variants{{attributes{{label}} product{{{_TERMS}}}}}}}}}}}}}"
)
_SCRIPT_TYPE = "text/x-magento-init"
_CONFIG = re.compile(r'Config"\s*:\s*(?=\{\s*"attributes")')
_STOCK = {"IN_STOCK": "InStock", "OUT_OF_STOCK": "OutOfStock"}


class Magento(Platform):
    name, title = "magento", "Magento"
    review_marker = "#product-review-container"

    def search_url(self, document: Document, query: str) -> str | None:
        if _SCRIPT_TYPE not in document.html:
            return None
        return with_query(f"{_root(document)}catalogsearch/result/", {"q": query})

    def catalogue(self, document: Document) -> Catalogue | None:
        # It lists nothing without a filter, and this one lets every product through.
        return self._catalogue(document, '{price:{from:"0"}}', "{name:ASC}")

    def category_catalogue(self, document: Document) -> Catalogue | None:
        if not (category := re.search(r"catalog_category_view_id_(\d+)", document.html)):
            return None
        uid = b64encode(category[1].encode()).decode()
        return self._catalogue(document, f'{{category_uid:{{eq:"{uid}"}}}}', "{position:ASC}")

    def read_catalogue(
        self, catalogue: Catalogue, fetched: Fetched, headers: Mapping[str, str]
    ) -> CataloguePage:
        products = at(fetched.json(), "data.products")
        rows = [_row(each, catalogue) for each in rows_at(products, "items", "url_key", "price_range")]
        page, pages = (
            count(at(products, f"page_info.{key}")) or 0 for key in ("current_page", "total_pages")
        )
        next_url = _at_page(fetched.route.url, page + 1) if rows and page < pages else None
        return CataloguePage(rows, next_url, count(products.get("total_count")))

    def variants(self, document: Document) -> list[Offer]:
        for script in document.scripts:
            if script.type == _SCRIPT_TYPE and (found := _CONFIG.search(script.source)):
                return _configured(object_at(found.string, found.end()))
        return []

    def review_routes(self, document: Document) -> list[Route]:
        url = url_in_script(document, r'productReviewUrl"\s*:\s*"')
        first_page = url and with_query(url, {"limit": _REVIEWS_ON_A_PAGE, "p": 1})
        return [Route(in_language(self.name, document), first_page)] if first_page else []

    def read_reviews(self, fetched: Fetched) -> ReviewPage:
        document = fetched.document()
        comments = comments_in(document, fetched)
        if not comments and document.tree.text().strip():
            raise UnexpectedAnswer("it is not a list of reviews")
        # A page past the end repeats the last one, so only the pager can say that there is more.
        has_next = document.tree.css_first(".pages-item-next a")
        return ReviewPage(
            comments=comments, routes=fetched.then({"p": fetched.number("p", 1) + 1}) if has_next else []
        )

    def _catalogue(self, document: Document, chosen: str, order: str) -> Catalogue | None:
        if _SCRIPT_TYPE not in document.html:
            return None
        origin = origin_of(document.url)
        url = _at_page(f"{origin}/graphql?{urlencode({'query': _QUERY % (chosen, order)})}", 1)
        # Without these the default store answers. The sample of pages tells if that was the wrong one.
        named = {"Store": "store(?:_c|C|ViewC)ode", "Content-Currency": "currency(?:_c|C)ode"}
        headers = tuple((name, value) for name in named if (value := setting(document.html, named[name])))
        return Catalogue(self.name, (url,), root=_root(document), headers=headers)


def _root(document: Document) -> str:
    return url_in_script(document, r"""BASE_URL\s*=\s*["']""") or f"{origin_of(document.url)}/"


def _configured(config: object) -> list[Offer]:
    """The variants in the settings of a page's menus and swatches."""
    labels: dict[str, list[str]] = {}
    for attribute in object_in(config, "attributes").values():
        for option in children(attribute, "options") if isinstance(attribute, dict) else ():
            for variant in values(option.get("products")):
                labels.setdefault(str(variant), []).append(text(option.get("label")) or "")
    return [
        Offer(
            name=" / ".join(labels.get(variant, ())) or None,
            sku=code(text(object_in(config, "sku").get(variant))),
            price=money.amount(at(prices, "finalPrice.amount")),
            list_price=money.amount(at(prices, "oldPrice.amount")),
        )
        for variant, prices in list(object_in(config, "optionPrices").items())[:MAX_OFFERS]
    ]


def _at_page(url: str, page: int) -> str:
    return with_query(url, {"variables": orjson.dumps({"page": page}).decode()})


def _row(row: dict[str, Any], catalogue: Catalogue) -> Row:
    url = catalogue.root + quote(f"{row['url_key']}{row.get('url_suffix', '.html') or ''}")
    # The product's own lowest price may be that of a variant which is no longer sold.
    variants = rows_at(row, "variants", "product", "attributes") if row.get("variants") else []
    offers = [_offer(each["product"], rows_at(each, "attributes", "label")) for each in variants]
    name, kind = short_text(row.get("name")), str(row.get("__typename")).removesuffix("Product").lower()
    product = listed_product(url, name, code(short_text(row.get("sku"))), offers or [_offer(row, [])])
    return Row(url, product, kind, words=f"{name} {product.sku}")


def _offer(terms: object, attributes: list[dict[str, Any]]) -> Offer:
    prices = at(terms, "price_range.minimum_price")
    return Offer(
        name=" / ".join(filter(None, (short_text(each["label"]) for each in attributes))) or None,
        sku=code(short_text(at(terms, "sku"))),
        price=money.amount(at(prices, "final_price.value")),
        list_price=money.amount(at(prices, "regular_price.value")),
        currency=money.currency_code(short_text(at(prices, "final_price.currency"))),
        availability=_STOCK.get(str(at(terms, "stock_status"))),
    )
