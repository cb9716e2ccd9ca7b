"""What is fit to store as a code, a description or a list of images, whichever source gave it."""

import html
from collections.abc import Iterable
from itertools import islice

from crawler.extract.document import Document
from crawler.extract.finish import Markup
from crawler.extract.limits import exceeded_limit
from crawler.extract.text import squeeze, storable

MAX_DESCRIPTION = 100_000
MAX_IMAGES = 50
MAX_CODE = 64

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


def long_text(value: str | None) -> str | None:
    """Plain text, or `Markup` when it has tags or entities for `finish` to remove."""
    value = storable((value or "")[:MAX_DESCRIPTION])
    if "&lt;/" in value and "</" not in value:
        value = value.replace("&lt;", "<").replace("&gt;", ">")
    if "</" in value or "<br" in value or "<p>" in value:
        return None if exceeded_limit(value) else Markup(value)
    if "&" in value and ";" in value:
        return Markup(html.escape(value, quote=False).replace("&amp;", "&").replace("\n", "<br>"))
    return "\n".join(filter(None, map(squeeze, value.splitlines()))) or None


def image_urls(document: Document, addresses: Iterable[str | None]) -> list[str]:
    written = islice(filter(None, addresses), 4 * MAX_IMAGES)
    urls = (document.absolute(address.replace("&amp;", "&")) for address in written)
    return list(dict.fromkeys(filter(None, urls)))[:MAX_IMAGES]
