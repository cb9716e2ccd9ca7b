"""A description or a review's text, fit to store whichever source gave it."""

import html
import re

from crawler.extract.decoding.limits import exceeded_limit
from crawler.extract.finish import Markup
from crawler.extract.values.text import squeeze, storable

MAX_LONG_TEXT = 100_000

_ENCODED_TWICE = re.compile(r"&amp;(?=#?\w{2,8};)")


def long_text(value: str | None) -> str | None:
    """Plain text, or `Markup` when it has tags or entities for `finish` to remove."""
    value = storable((value or "")[:MAX_LONG_TEXT])
    if "&lt;/" in value and "</" not in value:
        value = value.replace("&lt;", "<").replace("&gt;", ">")
    if "</" in value or "<br" in value or "<p>" in value:
        return None if exceeded_limit(value) else Markup(value)
    if "&" in value and ";" in value:
        value = _ENCODED_TWICE.sub("&", value)
        return Markup(html.escape(value, quote=False).replace("&amp;", "&").replace("\n", "<br>"))
    return "\n".join(filter(None, map(squeeze, value.splitlines()))) or None
