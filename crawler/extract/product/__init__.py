"""The product that a page is about. Each source offers candidates, and the resolver chooses among them."""

from collections.abc import Sequence
from contextlib import suppress

from crawler.extract.document import Document
from crawler.extract.product import accounts, codes, details, labels, name, price, ratings, stock, variants
from crawler.extract.product.address import product_address, variant_address, variant_parameters
from crawler.extract.product.amounts import shown_price
from crawler.extract.product.choices import has_choices
from crawler.extract.product.currency import declared_or_printed, usual_currency
from crawler.extract.product.evidence import DOUBTED, Evidence, Finder
from crawler.extract.product.given import given
from crawler.extract.product.price_signals import Amount
from crawler.extract.product.state import product_state
from crawler.fields import PRODUCT_FIELDS, is_stated
from crawler.items import Product, shop_of, variant_keys

_IN_DATA = (accounts.in_markup, accounts.in_opengraph)
_FINDERS: dict[str, Sequence[Finder]] = {
    "name": (name.declared_or_shown, name.in_state),
    "offers": (variants.in_data, variants.on_the_page),
    "price": (price.declared_or_printed, price.unprinted),
    "list_price": (price.former,),
    "currency": (declared_or_printed, usual_currency),
    "availability": (stock.declared_or_stated, accounts.in_state, stock.by_the_button),
    "sku": (codes.declared_or_labelled, codes.shown_sku, accounts.in_state, codes.stand_in_for_sku),
    "gtin": (codes.declared_or_labelled, accounts.in_state),
    "mpn": (codes.declared_or_labelled, accounts.in_state),
    "rating": (ratings.declared, ratings.shown, ratings.in_scripts),
    "review_count": (ratings.declared, ratings.shown, ratings.in_scripts),
    "description": (accounts.in_template, accounts.in_markup, accounts.in_state, *details.DESCRIPTIONS),
    "brand": (*_IN_DATA, details.shown, accounts.in_state),
    "seller": (accounts.in_markup, details.shown, accounts.in_state),
    "images": (accounts.in_template, *_IN_DATA, details.shown, accounts.in_state),
    "categories": (details.declared, details.shown),
    "specs": (details.shown, details.declared),
}
_WITH_THE_GIVEN = {field: (given, *_FINDERS.get(field, ())) for field in PRODUCT_FIELDS}


class ProductReader(Evidence):
    def __init__(self, document: Document) -> None:
        super().__init__(document, _WITH_THE_GIVEN)

    @property
    def shown_price(self) -> Amount | None:
        return shown_price(self)

    @property
    def shown_sku(self) -> str | None:
        return self.area.lasting(labels.printed_sku)

    @property
    def has_state(self) -> bool:
        """Whether a script holds a product with a price, under the page's name or address."""
        return self.document.lasting(product_state).is_priced

    @property
    def offers_a_choice(self) -> bool:
        """Whether it has a menu, such as of sizes, or prints a range of prices."""
        shown = self.shown_price
        return bool(shown and shown.range_top) or has_choices(self.area)

    def product(self) -> Product:
        product = Product(url=self.document.url)
        for field in PRODUCT_FIELDS:
            decision = self.decision(field)
            if decision.winner and is_stated(decision.value):
                setattr(product, field, decision.value)
                product.sources[field] = decision.winner.best.slot.source
                if field in DOUBTED and decision.doubt:
                    product.doubts[field] = decision.doubt
        if doubt := price.doubt_by_place(self):
            product.doubts.setdefault("price", doubt)
        product.offers = [variants.finished(each, product.currency) for each in product.offers]
        self._give_address(product)
        return product

    def reasons(self) -> dict[str, list[str]]:
        """Why the main fields' values won, and any other that had a rival."""
        decisions = ((field, self.decision(field)) for field in PRODUCT_FIELDS)
        return {
            field: list(each.reasons())
            for field, each in decisions
            if len(each.contenders) > (field not in DOUBTED)
        }

    def _give_address(self, product: Product) -> None:
        product.url = product_address(self.document, product)
        if (lead := self.shared(variants.leading)) and lead.parameters:
            product.url = variant_address(product.url, lead.parameters)
            product.variant = variant_keys(product.offers)[lead.place]
        elif not product.offers:
            # The page knows of no other variant, so what it shows is the one that was asked for.
            product.url = variant_address(product.url, variant_parameters(self.document.url))
        with suppress(ValueError):  # the caller may pass any text as the URL
            product.shop = shop_of(product.url)
