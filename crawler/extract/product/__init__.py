"""The product that a page is about, from its best source for each field."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.long_text import long_text
from crawler.extract.product import description, labels, variants
from crawler.extract.product.address import product_address, variant_address, variant_parameters
from crawler.extract.product.area import Area
from crawler.extract.product.categories import declared_categories, shown_categories
from crawler.extract.product.choices import priced_choices, surcharged_choices
from crawler.extract.product.draft import Draft
from crawler.extract.product.fields import code
from crawler.extract.product.images import shown_images
from crawler.extract.product.name import Names
from crawler.extract.product.opengraph import read_opengraph
from crawler.extract.product.platforms import platform_variants
from crawler.extract.product.price import Candidate, price_candidates, selling_price
from crawler.extract.product.price_check import settle_price
from crawler.extract.product.rating import Ratings
from crawler.extract.product.schema import read_schema
from crawler.extract.product.specs import declared_specs, shown_specs
from crawler.extract.product.state import State, product_state, read_state, state_variants
from crawler.extract.product.stock import corrected_availability, shown_availability
from crawler.extract.product.subject import subject_nodes
from crawler.extract.structured import Node
from crawler.extract.text import plain, share_in
from crawler.fields import PRODUCT_FIELDS, is_stated
from crawler.items import Offer, Product, shop_of

_MENTIONS_THE_NAME = 0.5  # a text with this share of the name's words is about the product


class ProductReader:
    """The evidence of a product on one page, each piece gathered when first needed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._names = Names(document)
        self.area = Area(document)

    @cached_property
    def nodes(self) -> list[Node]:
        return subject_nodes(self._document)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return price_candidates(self.area)

    @cached_property
    def shown_price(self) -> Candidate | None:
        return selling_price(self.candidates)

    @cached_property
    def shown_sku(self) -> str | None:
        return labels.shown_sku(self.area, self._codes)

    @cached_property
    def state(self) -> State | None:
        return product_state(self._document, self._names.heading or self._names.title)

    @cached_property
    def _ratings(self) -> Ratings:
        return Ratings(self.area)

    @cached_property
    def _codes(self) -> list[labels.Code]:
        return labels.labelled_codes(self.area)

    def product(self) -> Product:
        document = self._document
        draft = Draft(document.url)
        read_schema(document, self.nodes, draft)
        self._names.read(draft)
        read_opengraph(document, draft)
        is_declared = draft.product.price and draft.product.currency
        settle_price(
            self.area, price_candidates(self.area, only_near=True) if is_declared else self.candidates, draft
        )
        self._correct_markup(draft)
        self._read_page(draft)
        self._read_state_and_variants(draft)
        self._read_other_skus(draft)
        self._read_description(draft)
        self._read_address(draft)
        product = draft.product
        if listed := document.listed:
            stated = {name: getattr(listed, name) for name in PRODUCT_FIELDS}
            draft.correct("catalogue", **{name: value for name, value in stated.items() if is_stated(value)})
        for offer in product.offers:
            offer.currency = offer.currency or product.currency
            offer.list_price = offer.list_price if _is_above(offer.list_price, offer.price) else None
        # Some shops end the breadcrumb with the product's code.
        product.categories = [each for each in product.categories if each not in (product.sku, product.mpn)]
        if not _is_above(product.list_price, product.price):
            draft.correct("page", list_price=None)
        return product

    def _correct_markup(self, draft: Draft) -> None:
        """Shoppers know a product by the code that is printed, and see the stock that is printed."""
        product = draft.product
        printed = labels.first_code(self._codes, "sku", within=labels.NEAR)
        if product.sku and printed and any(map(str.isdigit, printed)):
            is_printed_too = any(each.value == product.sku for each in self._codes)
            if not is_printed_too and all(printed != offer.sku for offer in product.offers):
                draft.correct("page", sku=printed)
        if not product.offers and (seen := corrected_availability(self.area, product.availability)):
            draft.correct("page", availability=seen)
        # Some markup counts and averages only the reviews that it holds, which are the first page's.
        held = {len(structured.values(node.get("review"))) for node in self.nodes}
        declared = product.review_count
        if declared and declared in held and (count := self._ratings.written_reviews()) and count > declared:
            draft.correct("page", review_count=count, rating=self._ratings.rating())

    def _read_page(self, draft: Draft) -> None:
        area, name = self.area, draft.product.name or ""
        syntax, categories = declared_categories(self._document, name)
        draft.fill(syntax, categories=categories)
        readers: dict[str, Callable[[], object]] = {
            "sku": lambda: self.shown_sku,
            "gtin": lambda: labels.shown_gtin(self._codes),
            "mpn": lambda: labels.first_code(self._codes, "mpn"),
            "availability": lambda: shown_availability(area),
            "brand": lambda: labels.shown_brand(area),
            "seller": lambda: labels.shown_seller(area),
            "images": lambda: shown_images(area, name),
            "rating": self._ratings.rating,
            "review_count": self._ratings.count,
            "categories": lambda: shown_categories(self._document, name),
            "specs": lambda: shown_specs(area),
        }
        for field, reader in readers.items():
            if draft.lacks(field):
                draft.fill("page", **{field: reader()})
        for node in self.nodes:
            draft.fill(node["@syntax"], specs=declared_specs(node))

    def _read_state_and_variants(self, draft: Draft) -> None:
        document, product = self._document, draft.product
        is_withheld = draft.is_price_withheld
        # Parsing the state is slow, so it is done only for what the page has not given.
        clue = '"compare_at_price"' if product.offers else '"variants"'
        if not is_withheld and (draft.lacks("price") or clue in document.html) and self.state:
            variants.complete(product.offers, state_variants(document, self.state))
            read_state(document, self.state, draft)
        listed = platform_variants(self.area)
        variants.complete(product.offers, listed)
        if draft.lacks("offers") and not is_withheld:
            draft.fill_from_offers("page", listed or priced_choices(self.area, product.sku, product.price))
        if draft.lacks("offers") and product.price is not None:
            draft.list_variants("page", surcharged_choices(self.area, product.price))

    def _read_other_skus(self, draft: Draft) -> None:
        """For a page that calls nothing its SKU, the other codes that the shop knows the product by."""
        for node in self.nodes:
            identifier = structured.text(node.get("productID") or node.get("productGroupID")) or ""
            draft.fill(node["@syntax"], sku=code(identifier.partition(" ")[0]))
        draft.fill("opengraph", sku=code(plain(self._document.meta.get("product:retailer_item_id", ""))))
        draft.fill("page", sku=self._names.code or labels.stand_in_for_sku(self._codes))
        if draft.lacks("sku"):
            draft.fill("url", sku=labels.sku_in_address(self.area))
        draft.fill("page", sku=labels.first_code(self._codes, "own_upc"))
        if draft.lacks("sku"):
            draft.fill("state", sku=labels.sku_in_scripts(self.area))

    def _read_description(self, draft: Draft) -> None:
        name = draft.product.name or ""
        for source, markup, text in self._descriptions() if draft.lacks("description") else ():
            is_about_it = share_in(name, text) >= _MENTIONS_THE_NAME
            is_a_notice = description.is_shop_notice(text, is_named=source == "page")
            if markup and (is_about_it or not (is_a_notice or self._document.facts.is_theme(text))):
                draft.fill(source, description=markup)
                return

    def _descriptions(self) -> Iterator[tuple[str, str | None, str]]:
        """Each one's source, its markup and its text, best first."""
        meta = self._document.meta
        yield from (("page", *each) for each in description.named_descriptions(self.area))
        yield "opengraph", long_text(meta.get("og:description")), meta.get("og:description", "")
        yield from (("page", *each) for each in description.first_paragraph(self.area))
        yield "meta", long_text(meta.get("description")), meta.get("description", "")

    def _read_address(self, draft: Draft) -> None:
        document, product = self._document, draft.product
        product.url = product_address(document, product)
        if chosen := variants.chosen_variant(product.offers, document.url):
            variant, parameters = chosen
            variants.follow(variant, draft, is_shown=self._shows(variant, parameters))
            product.url = variant_address(product.url, parameters)
        elif product.offers and not (self.shown_price and self.shown_price.value == product.price):
            # The codes that the page prints are those of the variant whose price it prints.
            draft.correct("page", **{f: None for f in ("gtin", "mpn") if product.sources.get(f) == "page"})
        elif not product.offers:
            # The page knows of no other variant, so what it shows is the one that was asked for.
            product.url = variant_address(product.url, variant_parameters(document.url))
        with suppress(ValueError):  # the caller may pass any text as the URL
            product.shop = shop_of(product.url)

    def _shows(self, variant: Offer, parameters: dict[str, str]) -> bool:
        """Whether the server drew the page for this variant. Others leave that to a script."""
        selected = self._document.tree.css("option[selected], input[checked]")
        is_selected = set(parameters.values()) <= {each.attributes.get("value") for each in selected}
        return is_selected or (variant.sku is not None and variant.sku == self.shown_sku)


def _is_above(former: Decimal | None, price: Decimal | None) -> bool:
    return former is not None and price is not None and former > price
