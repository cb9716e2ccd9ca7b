"""A product being put together. Sources are read best first, and the first value for a field stays."""

from decimal import Decimal

from crawler.items import Offer, Product


class Draft:
    def __init__(self, url: str) -> None:
        self.product = Product(url=url)

    def lacks(self, field: str) -> bool:
        return field not in self.product.sources

    def fill(self, source: str, **values: object) -> None:
        for field, value in values.items():
            if value not in (None, "", []) and self.lacks(field):
                setattr(self.product, field, value)
                self.product.sources[field] = source

    def correct_price(self, source: str, price: Decimal) -> None:
        self.product.price = price
        self.product.sources["price"] = source

    def fill_from_offers(self, source: str, offers: list[Offer]) -> None:
        """The cheapest offer on sale speaks for the product, whichever variant's URL was read."""
        if not offers:
            return
        on_sale = [offer for offer in offers if offer.availability not in ("OutOfStock", "Discontinued")]
        lead = min(on_sale or offers, key=lambda offer: offer.price or Decimal("Infinity"))
        self.fill(
            source, price=lead.price, currency=lead.currency, availability=lead.availability, sku=lead.sku
        )
        distinct = {
            (offer.name, offer.sku, offer.price): offer for offer in offers if offer.price or offer.name
        }
        if len(distinct) > 1:
            self.fill(source, offers=list(distinct.values()))
