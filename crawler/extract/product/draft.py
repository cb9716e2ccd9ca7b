"""A product being put together. Sources are read best first, and the first value for a field stays."""

from decimal import Decimal

from crawler.items import Offer, Product

UNAVAILABLE = ("OutOfStock", "Discontinued")
MAX_OFFERS = 2_000


class Draft:
    def __init__(self, url: str) -> None:
        self.product = Product(url=url)
        self.is_price_withheld = False  # the page says so, and no other source may give one

    def lacks(self, field: str) -> bool:
        return field not in self.product.sources

    def fill(self, source: str, **values: object) -> None:
        for field, value in values.items():
            if self.lacks(field) and value not in (None, "", [], {}):
                self.correct(source, **{field: value})

    def correct(self, source: str, **values: object) -> None:
        """Replaces what an earlier source gave. None takes it away."""
        for field, value in values.items():
            setattr(self.product, field, value)
            if value is None:
                self.product.sources.pop(field, None)
            else:
                self.product.sources[field] = source

    def fill_from_offers(self, source: str, offers: list[Offer]) -> None:
        """The cheapest offer on sale speaks for the product. A variant's GTIN and MPN stay its own."""
        if not offers:
            return
        on_sale = [offer for offer in offers if offer.availability not in UNAVAILABLE]
        lead = min(on_sale or offers, key=lambda offer: offer.price or Decimal("Infinity"))
        self.fill(
            source, price=lead.price, currency=lead.currency, availability=lead.availability, sku=lead.sku
        )
        if lead.price == self.product.price:
            self.fill(source, list_price=lead.list_price)
        for field in ("gtin", "mpn"):
            if len({getattr(offer, field) for offer in offers}) == 1:
                self.fill(source, **{field: getattr(lead, field)})
        self.list_variants(source, offers)

    def list_variants(self, source: str, offers: list[Offer]) -> None:
        distinct = {(o.name, o.sku, o.gtin, o.url, o.price): o for o in offers if o.price or o.name}
        if len(distinct) > 1:
            self.fill(source, offers=list(distinct.values()))
