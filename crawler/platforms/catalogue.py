"""A platform's list of its products, in the terms that all platforms share."""

from collections.abc import Sequence
from dataclasses import fields, replace

from msgspec import Struct

from crawler.digests import digest_of
from crawler.items import Offer, Product, cheapest_on_sale

SOURCE = "catalogue"  # in a product's `sources`


class Catalogue(Struct, frozen=True, omit_defaults=True):
    """Where a list is, and what the shop's page says that the list itself does not."""

    platform: str
    urls: tuple[str, ...]  # its first page, and other addresses to try if that one is not there
    root: str = ""  # for the platform's own use, such as what the products' addresses begin with
    listing: str | None = None  # a page that lists all the products, for when the list fails
    currency: str | None = None
    headers: tuple[tuple[str, str], ...] = ()


class Row(Struct, omit_defaults=True):
    """A product in a list, or a variant in a list of variants."""

    id: str
    product: Product
    kind: str = ""  # such as "variable"; a shop may work out the prices of each kind in another way
    words: str = ""  # that a search would look through
    review_count: int | None = None  # of the reviews that the platform itself keeps
    variants: dict[str, str | None] = {}  # the name of each by its id, while their prices are yet to be had
    is_public: bool = True  # its page needs no password
    is_rounded: bool = False  # its prices are given in whole units, whatever they were entered as

    @property
    def state(self) -> str | None:
        """A digest that changes with the price or the stock of any variant, and with the count of reviews."""
        if self.variants:
            return None
        priced: list[Product | Offer] = [self.product, *self.product.offers]
        terms = [(each.name, each.price, each.list_price, each.availability) for each in priced]
        return digest_of(terms, self.review_count, size=6)


class CataloguePage(Struct):
    rows: list[Row]
    next_url: str | None = None
    total: int | None = None
    variant_lists: Sequence[str] = ()  # the first page of each list that has these rows' variants, best first


def listed_product(url: str, name: str | None, sku: str | None, offers: Sequence[Offer]) -> Product:
    """A product with the terms of its cheapest variant on sale. One with no variants has one offer."""
    main = cheapest_on_sale(offers)
    for offer in offers:
        if not (offer.price and offer.list_price and offer.list_price > offer.price):
            offer.list_price = None
    product = Product(
        url=url,
        name=name,
        sku=sku or main.sku,
        price=main.price,
        list_price=main.list_price,
        currency=main.currency if main.price else None,
        availability=main.availability,
        offers=list(offers) if len(offers) > 1 else [],
    )
    stated = (field.name for field in fields(product) if getattr(product, field.name))
    return replace(product, sources={name: SOURCE for name in stated if name != "url"})


def availability(in_stock: object) -> str | None:
    return None if not isinstance(in_stock, bool) else "InStock" if in_stock else "OutOfStock"
