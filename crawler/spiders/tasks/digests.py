"""Short digests of cards and products, by which an incremental run tells what has not changed."""

from base64 import b64encode
from datetime import UTC, datetime, timedelta
from hashlib import blake2b

from crawler.extract.context import Card
from crawler.frontier.lease import current_lease
from crawler.items import BY_LASTMOD, Offer, Product

_VERSION = 2  # of the digests that are stored with a card; a page whose card has another is read again
_LASTMOD = "lastmod "
_A_DAY_ANYWHERE = timedelta(days=1)  # the shop's day may end that much later than ours


def card_digest(url: str, state: str | None) -> str | None:
    """It includes the rules file, since with other rules or cookies the page would give other values."""
    lease = current_lease()
    if not state:
        return None
    rules = lease and lease.options.get("site")
    return BY_LASTMOD * state.startswith(_LASTMOD) + _digest(_VERSION, url, state, rules)


def lastmod_state(lastmod: str | None) -> str | None:
    """A sitemap's date stands in for a card. Today's, with no time, may hide a second change today."""
    if not lastmod or len(lastmod) < len("2024-03-05"):  # a month holds many changes
        return None
    now = datetime.now(UTC)
    is_settled = "T" in lastmod or lastmod < (now - _A_DAY_ANYWHERE).date().isoformat()
    return f"{_LASTMOD}{lastmod} {'' if is_settled else now}"


def terms_digest(product: Product) -> str:
    """Of the prices and the stock, which must not have changed while the card stayed the same."""
    priced: list[Product | Offer] = [product, *product.offers]
    return _digest(*((each.price and each.price.normalize(), each.availability) for each in priced))


def contradicts(card: Card | None, product: Product) -> bool:
    """Whether the card's price is none of the page's, so that one of the two may be an old copy."""
    prices = {product.price, *(offer.price for offer in product.offers)} - {None}
    return bool(card and card.price is not None and prices and card.price not in prices)


def _digest(*values: object) -> str:
    """Short, since every queued product carries one."""
    return b64encode(blake2b(ascii(values).encode(), digest_size=6).digest()).decode()
