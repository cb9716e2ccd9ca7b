"""What a page calls itself, in its heading and in its title."""

import re

from crawler.extract.document import Document
from crawler.extract.values.text import plain
from crawler.extract.visible.heading import heading_text

_TITLE_PARTS = re.compile(r" (?:[|–—·]|::) ")
_CODE_IN_BRACKETS = re.compile(r"\[([^\[\]]{2,40})\]")


def heading_of(document: Document) -> str | None:
    heading = document.view.heading
    return heading_text(heading).removesuffix(f" [{code_in_heading(document)}]") if heading else None


def code_in_heading(document: Document) -> str | None:
    """A code in brackets that ends the heading, in an element of its own."""
    view = document.view
    start, end = view.flow.span(view.heading) if view.heading else (0, 0)
    name, _, last = view.flow.text[start:end].strip().rpartition("\n")
    found = _CODE_IN_BRACKETS.fullmatch(last)
    return found[1] if found and name else None


def title_of(document: Document) -> str | None:
    """The page's title, less the shop's name beside it."""
    parts = _TITLE_PARTS.split(plain(document.meta.get("og:title", "")) or document.title)
    shop = plain(document.meta.get("og:site_name", "")).lower()
    own = (each for each in parts if each.lower() not in (shop, document.host))
    return next(own, parts[0]) or None
