"""The product that a page is about, from its best source for each field."""

import re
from collections.abc import Callable
from functools import cached_property

from crawler.extract import money, structured
from crawler.extract.document import Document
from crawler.extract.product import details, labels
from crawler.extract.product.address import product_address
from crawler.extract.product.area import Area
from crawler.extract.product.auction import current_bid
from crawler.extract.product.draft import Draft
from crawler.extract.product.fields import code, long_text
from crawler.extract.product.opengraph import read_opengraph
from crawler.extract.product.price import Candidate, price_candidates, selling_price, shown_only_as_former
from crawler.extract.product.schema import read_schema
from crawler.extract.product.state import State, product_state, read_state
from crawler.extract.product.stock import shown_availability
from crawler.extract.product.subject import subject_nodes
from crawler.extract.product.variants import listed_variants
from crawler.extract.structured import Node
from crawler.extract.text import plain, share_in
from crawler.extract.visible.heading import heading_text
from crawler.items import Product

_CROSSED_OUT = (
    'del, s, strike, [class*="price" i]'
    ':is([class*="old" i], [class*="was" i], [class*="original" i], [class*="regular" i])'
)
_SURE_PRICE = 5


class ProductReader:
    """The evidence of a product on one page, each piece gathered when first needed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.area = Area(document)

    @cached_property
    def nodes(self) -> list[Node]:
        return subject_nodes(self._document)

    @cached_property
    def heading(self) -> str | None:
        heading = self._document.view.heading
        return heading_text(heading) if heading else None

    @cached_property
    def head_name(self) -> str | None:
        """The page's title, less the shop's name after it."""
        title = plain(self._document.meta.get("og:title", "")) or self._document.title
        return re.split(r" [|–—·] ", title)[0] or None

    @cached_property
    def candidates(self) -> list[Candidate]:
        return price_candidates(self.area)

    @cached_property
    def shown_price(self) -> Candidate | None:
        return selling_price(self.candidates)

    @cached_property
    def shown_sku(self) -> str | None:
        return labels.shown_sku(self.area)

    @cached_property
    def state(self) -> State | None:
        return product_state(self._document, self.heading or self.head_name)

    def product(self) -> Product:
        document = self._document
        draft = Draft(document.url)
        read_schema(document, self.nodes, draft)
        self._read_name(draft)
        read_opengraph(document, draft)
        self._read_price(draft)
        self._read_bid(draft)
        self._read_page(draft)
        if (draft.lacks("price") or (draft.lacks("offers") and '"variants"' in document.html)) and self.state:
            read_state(document, self.state, draft)
        if draft.lacks("offers"):
            draft.fill_from_offers("page", listed_variants(self.area, draft.product.sku))
        self._read_last_resorts(draft)
        product = draft.product
        for offer in product.offers:
            offer.currency = offer.currency or product.currency
        product.url = product_address(document, product)
        return product

    def _read_name(self, draft: Draft) -> None:
        # Markup on the heading itself takes in its hidden words and badges.
        name = draft.product.name
        on_heading = (
            name and self.heading and self.heading in name and draft.product.sources["name"] != "json-ld"
        )
        if name and on_heading and share_in(name, self._document.titles) < 1:
            draft.product.name = self.heading
        meta = self._document.meta
        if meta.get("og:type") == "product" and share_in(self.heading or "", self._document.titles) < 0.7:
            draft.fill("opengraph", name=self.head_name if "og:title" in meta else None)
        draft.fill("page", name=self.heading)

    def _read_price(self, draft: Draft) -> None:
        document, product = self._document, draft.product
        declared = product.price and product.currency and product.sources["price"] != "opengraph"
        if (declared and not self._may_be_crossed_out(product)) or not (shown := self.shown_price):
            return
        if product.price is None:
            draft.fill("page", price=shown.price.amount)
        elif shown.score >= _SURE_PRICE and self._is_outdated(product, shown):
            draft.correct_price("page", shown.price.amount)
        signs = (each.price.sign for each in self.candidates if each.price.amount == product.price)
        if draft.lacks("currency") and (sign := next(filter(None, signs), None)):
            draft.fill(
                "page",
                currency=money.currency_of_sign(sign, document.html, document.host, document.language or ""),
            )

    def _read_bid(self, draft: Draft) -> None:
        """An auction's data tends to keep the opening price."""
        product = draft.product
        if product.price and not product.offers and (bid := current_bid(self.area)):
            is_comparable = bid.sign and product.currency in money.SIGNS[bid.sign]
            if is_comparable and bid.amount > product.price:
                draft.correct_price("page", bid.amount)

    def _may_be_crossed_out(self, product: Product) -> bool:
        elements = [] if product.offers else self._document.tree.css(_CROSSED_OUT)[:30]
        return any(money.amount(element.text()) == product.price for element in elements)

    def _is_outdated(self, product: Product, shown: Candidate) -> bool:
        """Data can hold the price before a discount, and OpenGraph the price before tax."""
        sign = shown.price.sign
        if not product.price or product.offers:
            return False
        if sign and product.currency and product.currency not in money.SIGNS[sign]:
            return False
        if shown.price.amount < product.price and shown_only_as_former(product.price, self.candidates):
            return True
        printed = any(price.amount == product.price for price in self._document.view.prices)
        return product.sources["price"] == "opengraph" and not printed

    def _read_page(self, draft: Draft) -> None:
        area = self.area
        readers: dict[str, Callable[[], object]] = {
            "sku": lambda: self.shown_sku,
            "availability": lambda: shown_availability(area),
            "brand": lambda: labels.shown_brand(area),
            "seller": lambda: labels.shown_seller(area),
            "description": lambda: details.shown_description(area),
            "images": lambda: details.shown_images(area, draft.product.name or ""),
            "rating": lambda: details.shown_rating(area),
            "review_count": lambda: details.shown_review_count(area),
        }
        for field, reader in readers.items():
            if draft.lacks(field):
                draft.fill("page", **{field: reader()})

    def _read_last_resorts(self, draft: Draft) -> None:
        meta = self._document.meta
        for node in self.nodes:
            identifier = structured.text(node.get("productID") or node.get("productGroupID")) or ""
            draft.fill(node["@syntax"], sku=code(identifier.partition(" ")[0]))
        draft.fill("opengraph", sku=code(plain(meta.get("product:retailer_item_id", ""))))
        if draft.lacks("sku"):
            draft.fill("url", sku=labels.sku_in_address(self.area))
        draft.fill("opengraph", description=long_text(meta.get("og:description")))
        if draft.lacks("description"):
            draft.fill("page", description=details.first_paragraph(self.area))
        draft.fill("meta", name=self.head_name, description=long_text(meta.get("description")))
