"""WooCommerce: its Store API for products and reviews, which needs no key, and the variants in its pages."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.addresses.url_parts import without
from crawler.extract.decoding.loose_json import objects_in
from crawler.extract.document import Document
from crawler.extract.finish import plain_text
from crawler.extract.page import ReviewPage, Route, UnexpectedAnswer
from crawler.extract.product import address
from crawler.extract.product.area import Area
from crawler.extract.product.description import without_its_title
from crawler.extract.product.fields import MAX_OFFERS, code, image_urls
from crawler.extract.product.gtin import gtin
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import flag, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, at, count, object_in, rows_at, with_query
from crawler.extract.sources.clues import attribute, url_in_script
from crawler.extract.sources.pager import pager_route
from crawler.extract.structured import text, values
from crawler.extract.values import money
from crawler.extract.values.text import plain
from crawler.items import Comment, Offer
from crawler.platforms.base import Platform
from crawler.platforms.catalogue import Catalogue, CataloguePage, Row, availability, listed_product

_PAGE_SIZE = 100
_BY_ID = f"orderby=id&order=asc&per_page={_PAGE_SIZE}&page=1"  # oldest first, so a new row shifts no page
_AS_SHOWN = f"orderby=menu_order&order=asc&per_page={_PAGE_SIZE}&page=1"  # the default order of a category
_VISIBLE = "catalog_visibility=catalog"  # or hidden products are listed too
_MARKER = 'body[class*=woocommerce], meta[name=generator][content^=WooCommerce], link[href*="/woocommerce/"]'
_VARIATIONS = "form[data-product_variations^='[']"
_ROUNDING = Decimal("0.5")  # the most that a shop which shows no decimals moves a price by
_SMALL_CATEGORY = 500  # products; for more, the whole shop's variants are likely to take fewer requests


class WooCommerce(Platform):
    name, title = "woocommerce", "WooCommerce"
    review_marker = "body.single-product"

    def search_url(self, document: Document, query: str) -> str | None:
        """Its scripts and its API name the shop's front page, with any folder or language."""
        named = url_in_script(document, r'wc_ajax_url"\s*:\s*"') or _endpoint(document, "products")
        if not (named and document.tree.css_first(_MARKER)):
            return None
        front = without(re.sub(r"wp-json/[^?]*|index\.php/?", "", named), lambda name: name != "lang")
        return with_query(front, {"s": query, "post_type": "product"})

    def catalogue(self, document: Document) -> Catalogue | None:
        return self._catalogue(document, _BY_ID)

    def category_catalogue(self, document: Document) -> Catalogue | None:
        classes = (attribute(document, "body", "class") or "").split()
        if "post-type-archive-product" in classes and "search" not in classes:
            return self._catalogue(document, _AS_SHOWN)
        # The slug comes first, and may be a number too.
        terms = [
            term for each in classes if (term := each.removeprefix("term-")) != each and term.isdecimal()
        ]
        if "tax-product_cat" in classes and terms:
            return self._catalogue(document, f"category={terms[-1]}&{_AS_SHOWN}")
        return None

    def read_catalogue(
        self, catalogue: Catalogue, fetched: Fetched, headers: Mapping[str, str]
    ) -> CataloguePage:
        rows = [_row(each) for each in rows_at(fetched.json(), "", "id", "permalink", "prices")]
        total = count(headers.get("x-wp-total"))
        # The Link header is not used, since some versions write it with HTML entities.
        pages = count(headers.get("x-wp-totalpages"))
        has_next = fetched.number("page", 1) < pages if pages else len(rows) >= _PAGE_SIZE
        variants = [f"{catalogue.root}type=variation&{_BY_ID}"]
        if fetched.parameter("category") and (total or 0) <= _SMALL_CATEGORY:
            parents = ",".join(row.id for row in rows if row.variants)
            variants.insert(0, with_query(variants[0], {"parent": parents}))
        return CataloguePage(
            rows, fetched.following_url("page") if rows and has_next else None, total, variants
        )

    def variants(self, document: Document) -> list[Offer]:
        """A page has them only if there are no more than 30."""
        area = document.lasting(Area)
        for form in area.in_summary(_VARIATIONS):
            listed = next(iter(objects_in(form.attributes["data-product_variations"] or "")), None)
            rows = [each for each in values(listed)[:MAX_OFFERS] if isinstance(each, dict)]
            # Variants that all cost the same have no `price_html`, since the page prints their price.
            is_one_price = len({str(each.get("display_price")) for each in rows}) == 1
            common = next((each.html for each in area.in_summary(".price")), None) if is_one_price else None
            return [
                _as_shown(_variant(document.url, each), each.get("price_html") or common) for each in rows
            ]
        return []

    def details(self, document: Document) -> dict[str, object]:
        """Its JSON-LD has only the excerpt and the first image."""
        if "woocommerce-" not in document.html:
            return {}
        tab = document.tree.css_first(".woocommerce-Tabs-panel--description")
        description = plain_text(without_its_title(tab) or "") if tab else None
        gallery = document.tree.css_first(".woocommerce-product-gallery")
        images = [each.attrs.get("data-large_image") for each in gallery.css("img")] if gallery else []
        return {"description": description, "images": image_urls(document, images)}

    def review_routes(self, document: Document) -> list[Route]:
        post = re.search(r"\bpostid-(\d+)", attribute(document, "body", "class") or "")
        if document.tree.css_first(".woocommerce-noreviews"):
            return []
        # The shop's own pages come first, since only they show its replies.
        section = document.tree.css_first("#reviews")
        found = [route] if section and (route := pager_route(document, [section])) else []
        if post and (api := _endpoint(document, "products/reviews")):
            found.append(Route(self.name, f"{api}product_id={post[1]}&{_BY_ID}", is_guess=True))
        return found

    def read_reviews(self, fetched: Fetched) -> ReviewPage:
        rows = rows_at(fetched.json(), "", "id", "review", "rating")
        comments = [
            Comment(
                product_url=fetched.product_url,
                author=short_text(row.get("reviewer")),
                rating=out_of_five(row["rating"]),
                body=long_text(row["review"]),
                published=read_date(row.get("date_created") or row.get("date_created_gmt"), None),
                verified=flag(row.get("verified")),
                review_id=short_text(row["id"]),
            )
            for row in rows
        ]
        is_full = len(rows) >= fetched.number("per_page", _PAGE_SIZE)
        routes = fetched.then({"page": fetched.number("page", 1) + 1}, is_guess=True) if is_full else []
        return ReviewPage(comments=comments, routes=routes)

    def _catalogue(self, document: Document, query: str) -> Catalogue | None:
        api = _endpoint(document, "products")
        if not (api and document.tree.css_first(_MARKER)):
            return None
        return Catalogue(self.name, (f"{api}{_VISIBLE}&{query}",), root=api)


def _endpoint(document: Document, path: str) -> str | None:
    """An address of the Store API, ready for its parameters. With plain permalinks it has one already."""
    root = document.absolute(attribute(document, 'link[rel="https://api.w.org/"]', "href"))
    return root and f"{root.rstrip('/')}/wc/store/v1/{path}{'&' if '?' in root else '?'}"


def _row(row: dict[str, Any]) -> Row:
    if not isinstance(url := row["permalink"], str) or not url.startswith(("http://", "https://")):
        raise UnexpectedAnswer("a product has no address")
    offer = Offer(
        price=_amount(row, "price"),
        # A group's regular price is the lowest of its members', and so may be another member's.
        list_price=None if at(row, "prices.price_range") else _amount(row, "regular_price"),
        currency=money.currency_code(short_text(at(row, "prices.currency_code"))),
        availability="BackOrder" if row.get("is_on_backorder") else availability(row.get("is_in_stock")),
    )
    if "<del" in str(row.get("price_html")):
        offer = _as_shown(offer, row["price_html"])
    variations = rows_at(row, "variations", "id") if row.get("variations") else []
    return Row(
        str(row["id"]),
        listed_product(url, short_text(row.get("name")), code(short_text(row.get("sku"))), [offer]),
        kind=short_text(row.get("type")) or ("variable" if variations else "simple"),
        words=" ".join(
            plain(str(row.get(key) or "")) for key in ("name", "short_description", "description")
        ),
        review_count=count(row.get("review_count")),
        variants={str(each["id"]): _variant_name(each) for each in variations},
        is_public=not row.get("is_password_protected"),
        is_rounded=at(row, "prices.currency_minor_unit") == 0,
    )


def _amount(row: dict[str, Any], key: str) -> Decimal | None:
    """Prices are whole numbers, with as many decimals as the shop displays."""
    units = money.amount(at(row, f"prices.{key}"))
    return units and units.scaleb(-(count(at(row, "prices.currency_minor_unit")) or 0))


def _as_shown(offer: Offer, price_html: object) -> Offer:
    """With the prices that a visitor sees: a discount plug-in or rounding changes only the markup."""
    if not (offer.price and isinstance(price_html, str)):
        return offer
    tree = LexborHTMLParser(price_html)
    struck = _first_amount(tree, "del .amount", offer.currency)
    tree.strip_tags(["del"])
    shown = _first_amount(tree, "ins .amount" if struck else ".amount", offer.currency)
    regular = offer.list_price or offer.price
    if struck and abs(struck - regular) <= _ROUNDING:
        regular = struck
    if shown and struck and shown <= offer.price + _ROUNDING:
        return replace(offer, price=shown, list_price=regular)
    if shown and abs(shown - offer.price) <= _ROUNDING:
        return replace(offer, price=shown, list_price=regular if regular > offer.price else None)
    return offer


def _first_amount(tree: LexborHTMLParser, selector: str, currency: str | None) -> Decimal | None:
    element = tree.css_first(selector)
    return money.amount(element.text(), currency) if element else None


def _variant(url: str, variation: dict[str, Any]) -> Offer:
    attributes = object_in(variation, "attributes")
    chosen = {key: value for key in attributes if (value := text(attributes[key]))}
    return Offer(
        name=" / ".join(chosen.values()) or None,
        sku=code(text(variation.get("sku"))),
        gtin=gtin(text(variation.get("global_unique_id"))),
        price=money.amount(variation.get("display_price")),
        list_price=money.amount(variation.get("display_regular_price")),
        availability=availability(variation.get("is_in_stock")),
        url=address.with_query(url, urlencode(chosen, errors="replace")) if chosen else None,
    )


def _variant_name(variation: dict[str, Any]) -> str | None:
    chosen = rows_at(variation, "attributes", "value") if variation.get("attributes") else []
    return " / ".join(filter(None, (short_text(each["value"]) for each in chosen))) or None
