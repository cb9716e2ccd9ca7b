"""What is fit to store as a code, a list of images or a list of variants, whichever source gave it."""

from collections.abc import Iterable
from itertools import islice

from crawler.extract.document import Document
from crawler.fields import OFFER_FIELDS, is_stated
from crawler.items import Offer

MAX_OFFERS = 2_000
MAX_IMAGES = 50
MAX_CODE = 64
_MOST_ADDRESSES = 200  # a gallery names each picture several times

_PLACEHOLDERS = frozenset(
    ["n/a", "na", "null", "none", "undefined", "0", "-", "sku", "does not apply", "not applicable"]
)


def code(value: str | None) -> str | None:
    value = (value or "").removeprefix("sku:").removeprefix("SKU:").strip()
    return (
        value
        if 0 < len(value) <= MAX_CODE and value.lower() not in _PLACEHOLDERS and "{" not in value
        else None
    )


def image_urls(document: Document, addresses: Iterable[str | None]) -> list[str]:
    written = islice(filter(None, addresses), _MOST_ADDRESSES)
    urls = (document.absolute(address.replace("&amp;", "&")) for address in written)
    return list(dict.fromkeys(filter(None, urls)))[:MAX_IMAGES]


def distinct(offers: Iterable[Offer]) -> list[Offer]:
    named = (each for each in offers if each.price or each.name)
    return list({(o.name, o.sku, o.gtin, o.url, o.price): o for o in islice(named, MAX_OFFERS)}.values())


def with_offers(values: dict[str, object], offers: list[Offer]) -> dict[str, object]:
    """A source's stated values. Several offers are variants, and a lone one speaks for the product."""
    stated = {name: value for name, value in values.items() if is_stated(value)}
    if len(variants := distinct(offers)) > 1:
        return stated | {"offers": variants}
    own = ((name, getattr(only, name)) for only in (variants or offers)[:1] for name in OFFER_FIELDS)
    return {name: value for name, value in own if value and name not in ("name", "url")} | stated
