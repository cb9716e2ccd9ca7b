"""What is fit to store as a code or a list of images, whichever source gave it."""

from collections.abc import Iterable
from itertools import islice

from crawler.extract.document import Document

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
